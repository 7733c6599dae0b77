usage:
  mandatory-flags:
    desc: Run it where the crowdgold package is installed (environment.yml), with your study file.
    flags: --configfile STUDY.yaml
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: false
