"""Find the files of the case studies, downloading each once and checking its SHA-256."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pooch
from requests import HTTPError, RequestException

from lecturekit.inputs import check_choice

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 20


class DataUnavailable(RuntimeError):
    """A case study's file is not on this computer and could not be downloaded."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback, which would only bury the advice.
        return [str(self)]


@dataclass(frozen=True)
class RemoteFile:
    """One file at a fixed commit of a public repository."""

    repository: str
    commit: str
    path: str
    sha256: str

    @property
    def name(self) -> str:
        """The file's name in the data folder."""
        return PurePosixPath(self.path).name

    @property
    def url(self) -> str:
        """The address to download it from."""
        return f"{_HOST}/{self.repository}/{self.commit}/{self.path}"


_SUPERADMIXTURE = ("StoreyLab/superadmixture", "5d141e3fd4334b07c812048edb1a2ff2125d7059")

FILES: dict[str, list[RemoteFile]] = {
    "yeast": [
        RemoteFile(
            "jdstorey/asdslectures",
            "9d9e88fd91fac087c5fb48b3c8e4838bea9f06cb",
            "docs/data/spellman.RData",
            "7fef2025a5ab7ee055d003f7dace50d0fd9ac7552c695fa487626cbc971382e9",
        )
    ],
    "hgdp": [
        RemoteFile(
            *_SUPERADMIXTURE,
            "data/X_hgdp.rda",
            "892871ed3455149d5ef034c0dd07b84734f12d4a2ab6b4e3909ca412054dba22",
        ),
        RemoteFile(
            *_SUPERADMIXTURE,
            "data/fam_hgdp.rda",
            "738b3714c9fdf9554d77f3310155f5ef63caed9b8b9e1c8817473a3617ddd820",
        ),
    ],
    "hgdp_subset": [
        RemoteFile(
            "StoreyLab/lfa",
            "c2d596889a97c2452d8faa5a125c05c65fd0ed09",
            "data/hgdp_subset.rda",
            "3f488dff7af56d0ab2b789d966d61aa5949439836bd062c4d16b7c2b5ed3d0a3",
        )
    ],
    "cysteine_optm": [
        RemoteFile(
            "UCLA-BD2K/CV.Signature.TCP",
            "0f1cd2dbaa91ac63b6d01a81cfa146a20599ef0d",
            "data/cys_optm.rda",
            "5f6f7243a903a378e925c89a089dee6d85ff643199875886b2fc734c5b7ae08b",
        )
    ],
    "reactome": [
        RemoteFile(
            "ELTEbioinformatics/GMT_files_for_mulea",
            "601ed08c0e438dc2e8ca8d46c5297d7c8c7aca36",
            "GMT_files/Mus_musculus_10090/Pathways_Reactome_Mus_musculus_UniprotID.gmt",
            "18340a7bc3f67297da68f21e20e1d5e80e229717499211bd7c713d5a27e668f6",
        )
    ],
    "jurkat": [
        RemoteFile(
            "ncchung/jackstraw",
            "26f38cdfe0de86509737809c2d4332293428d63c",
            "data/Jurkat293T.rda",
            "0a66951049ad06edb71885f9512a9c642132d37ee5be2a4838493fdc64948be4",
        )
    ],
}


def data_folder() -> Path:
    """Return the folder of the case studies: ``LECTUREKIT_DATA``, or else the user's cache."""
    return Path(os.environ.get("LECTUREKIT_DATA") or pooch.os_cache("lecturekit")).expanduser()


def require(name: str, *more: str) -> list[Path]:
    """Make sure that the files of one or more case studies are at hand, and return their paths.

    Parameters
    ----------
    name, *more : str
        The names of loaders that download, such as ``"yeast"``.

    Raises
    ------
    DataUnavailable
        After trying every file, with the name and address of each one that has no intact copy
        in `data_folder` and cannot be downloaded.
    """
    files = [file for study in (name, *more) for file in FILES[check_choice(study, "name", FILES)]]
    folder = data_folder()
    failures = [
        f"{file.name}: {problem} Its address is\n  {file.url}"
        for file in files
        if (problem := _fetch(file, folder))
    ]
    if failures:
        raise DataUnavailable(
            "\n".join(failures) + "\nYou can also download by hand and put the "
            f"{'file' if len(failures) == 1 else 'files'} in\n  {folder}\n"
            "To use another folder, name it in the environment variable LECTUREKIT_DATA."
        )
    return [folder / file.name for file in files]


def download_all() -> list[Path]:
    """Download every case study that is not yet in `data_folder`, and return all the paths.

    Raises
    ------
    DataUnavailable
        After trying every file, with the name and address of each one still missing.
    """
    return require(*FILES)


def _fetch(file: RemoteFile, folder: Path) -> str | None:
    """Put an intact copy of the file in the folder, or say why that failed and what to do."""
    path = folder / file.name
    try:
        # Checked first because pooch may write to the folder, which can be read-only.
        if pooch.file_hash(str(path)) == file.sha256:
            return None
        state = "the copy here is damaged"
    except PermissionError:
        return "you have no permission to read it. Ask the folder's owner to run chmod -R a+rX."
    except OSError:
        state = "there is no copy here"
    try:
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        with _quiet():
            pooch.retrieve(file.url, file.sha256, file.name, folder, downloader=downloader)
        path.chmod(0o644)  # pooch leaves it private, but a class may share the folder
    except HTTPError as error:
        status = error.response.status_code  # type: ignore[union-attr]
        busy = status == 429 or status >= 500
        advice = "Wait a few minutes" if busy else "The file is gone or blocked: ask for a copy"
        return f"{state}, and the server answered {status}. {advice}."
    except RequestException:
        return f"{state}, and the server could not be reached. Try again when online."
    except OSError:
        return f"{state}, and the folder cannot be written to."
    except ValueError:
        return f"{state}, and what was downloaded is not the expected file (wrong SHA-256)."
    return None


@contextmanager
def _quiet() -> Iterator[None]:
    # pooch logs local paths, which would make a lesson's first run differ from its second.
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel("WARNING")
    try:
        yield
    finally:
        logger.setLevel(level)
