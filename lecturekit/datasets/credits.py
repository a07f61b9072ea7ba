"""What each data set is, whom to cite, and the terms of its source."""

from typing import TypedDict


class Credit(TypedDict):
    """The fields that every `Dataset` has."""

    title: str
    description: str
    citation: str
    source: str
    licence: str


_SPELLMAN = "Spellman et al. (1998), Molecular Biology of the Cell 9, 3273-3297"
_ZHENG = "Zheng et al. (2017), Nature Communications 8, 14049"

CREDITS: dict[str, Credit] = {
    "diabetes": Credit(
        title="Diabetes",
        description="Ten baseline measurements of patients, and how far the disease had "
        "progressed a year later.",
        citation="Efron, Hastie, Johnstone and Tibshirani (2004), Annals of Statistics 32, 407-499",
        source="scikit-learn",
        licence="BSD-3-Clause",
    ),
    "breast_cancer": Credit(
        title="Wisconsin breast cancer",
        description="Size, shape and texture of cell nuclei in images of breast masses, "
        "and the diagnosis.",
        citation="Street, Wolberg and Mangasarian (1993), Proceedings of SPIE 1905, 861-870",
        source="scikit-learn",
        licence="BSD-3-Clause",
    ),
    "golub": Credit(
        title="Golub leukaemia",
        description="Gene expression in acute lymphoblastic (ALL) and acute myeloid (AML) "
        "leukaemia.",
        citation="Golub et al. (1999), Science 286, 531-537",
        source="R package multtest 2.54.0",
        licence="LGPL",
    ),
    "khan": Credit(
        title="Khan tumours",
        description="Gene expression in four childhood tumours: Burkitt lymphoma (BL), Ewing "
        "sarcoma (EWS), neuroblastoma (NB) and rhabdomyosarcoma (RMS).",
        citation="Khan et al. (2001), Nature Medicine 7, 673-679",
        source="Python package ISLP 0.6.0",
        licence="BSD-3-Clause",
    ),
    "prostate": Credit(
        title="Prostate cancer",
        description="Clinical measurements before prostate surgery, and the log of "
        "prostate-specific antigen.",
        citation="Stamey et al. (1989), Journal of Urology 141, 1076-1083",
        source="R package lasso2 1.2-22",
        licence="GPL-2.0-or-later",
    ),
    "ozone": Credit(
        title="Los Angeles ozone",
        description="Weather and the highest hourly ozone reading, on the days of 1976 with "
        "complete records.",
        citation="Breiman and Friedman (1985), Journal of the American Statistical Association "
        "80, 580-598",
        source="R package mlbench 2.1-3",
        licence="GPL-2.0",
    ),
    "law_schools": Credit(
        title="Law schools",
        description="Average admission test score (LSAT) and grades (GPA) at American law schools.",
        citation="Efron and Tibshirani (1993), An Introduction to the Bootstrap",
        source="R package bootstrap 2019.6",
        licence="BSD-3-Clause",
    ),
    "hedenfalk": Credit(
        title="Hedenfalk breast cancer",
        description="One p-value for each gene, comparing 7 BRCA1 with 8 BRCA2 tumours.",
        citation="Hedenfalk et al. (2001), New England Journal of Medicine 344, 539-548",
        source="R package qvalue 2.30.0",
        licence="LGPL",
    ),
    "cell_cycle_genes": Credit(
        title="Yeast cell-cycle genes",
        description="Expression of the genes known to follow the cell cycle, in yeast "
        "synchronised by elutriation.",
        citation=_SPELLMAN,
        source="R package kohonen 3.0.11",
        licence="GPL-2.0-or-later",
    ),
    "thousand_genomes": Credit(
        title="1000 Genomes",
        description="Common SNPs in people of African (AFR), admixed American (AMR), East Asian "
        "(EAS), European (EUR) and South Asian (SAS) ancestry.",
        citation="The 1000 Genomes Project Consortium (2015), Nature 526, 68-74",
        source="Python package peddy 0.4.8",
        licence="MIT",
    ),
    "blood_cells": Credit(
        title="Blood cells",
        description="Scaled expression of variable genes in single blood cells of one donor, "
        "with ten cell types.",
        citation=_ZHENG,
        source="Python package scanpy 1.11.5",
        licence="BSD-3-Clause",
    ),
    "nutrimouse": Credit(
        title="Nutrimouse",
        description="Gene expression and fatty acids in the livers of mice of two genotypes "
        "on five diets.",
        citation="Martin et al. (2007), Hepatology 45, 767-777",
        source="Python package mvlearn 0.5.0",
        licence="MIT",
    ),
    "yeast": Credit(
        title="Yeast cell cycle",
        description="Expression of nearly every gene over one cell cycle, in yeast synchronised "
        "by elutriation.",
        citation=_SPELLMAN,
        source="GitHub repository jdstorey/asdslectures",
        licence="CC BY-NC-SA 4.0",
    ),
    "hgdp": Credit(
        title="Human Genome Diversity Project",
        description="SNPs in people from seven regions of the world, with some calls missing.",
        citation="Bergström et al. (2020), Science 367, eaay5012",
        source="R package superadmixture",
        licence="GPL-3.0-or-later",
    ),
    "hgdp_subset": Credit(
        title="Human Genome Diversity Project, small subset",
        description="SNPs in people from seven regions of the world, with no call missing.",
        citation="Li et al. (2008), Science 319, 1100-1104",
        source="R package lfa",
        licence="GPL-3.0-or-later",
    ),
    "cysteine_optm": Credit(
        title="Cysteine oxidation in the heart",
        description="Oxidative post-translational modifications (O-PTMs) of cysteines in mice "
        "with cardiac hypertrophy, as ratios to controls over two weeks.",
        citation="Wang et al. (2018), Journal of Proteome Research 17, 4243-4257",
        source="R package CV.Signature.TCP",
        licence="GPL-2.0",
    ),
    "reactome": Credit(
        title="Reactome pathways of the mouse",
        description="The proteins of each pathway in release 84, by UniProt accession.",
        citation="Jassal et al. (2020), Nucleic Acids Research 48, D498-D503",
        source="GitHub repository ELTEbioinformatics/GMT_files_for_mulea",
        licence="no licence stated",
    ),
    "jurkat": Credit(
        title="Jurkat and 293T cells",
        description="The top principal components of gene expression in an even mixture of two "
        "cell lines.",
        citation=_ZHENG,
        source="R package jackstraw",
        licence="GPL-2.0",
    ),
}
