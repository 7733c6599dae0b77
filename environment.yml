# conda env create -f environment.yml, from the root of a clone.
name: crowdgold
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  # Snakemake and krippendorff are not on conda-forge, so pip installs the locked versions.
  - pip:
      - --constraint requirements.lock
      - .
