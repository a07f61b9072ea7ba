# For conda, mamba, Binder and JupyterHub. Create it from this folder; see docs/install.md.
name: lecturekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - beautifulsoup4=4.14
  - ipykernel=7.4
  - ipython=9.17
  - ipywidgets=8.1
  - joblib=1.6
  - jupyterlab=4.6
  - lazy-loader=0.6
  - matplotlib-base=3.11
  - nbclient=0.11
  - nbformat=5.11
  - nbval=0.11
  - numpy=2.5
  - openpyxl=3.1
  - pandas=3.0
  - pillow=12.3
  - pooch=1.9
  - psutil=7.2
  - pytest=9.1
  - pytest-xdist=3.8
  - pyyaml=6.0
  - rdata=1.1
  - requests=2.34
  - scikit-learn=1.9
  - scipy=1.18
  - seaborn=0.13.2
  - statsmodels=0.15
  - threadpoolctl=3.7
  - tqdm=4.70
  - pip
  - pip:
      - jupyterlab-deck==0.2.0
      - kmedoids==0.5.5
      - -e .
