# Entry point: `snakemake --cores N [--configfile STUDY.yaml]`. The rules are in workflow/.


include: "workflow/Snakefile"


# Snakemake ignores an included file's default target.
rule default:
    default_target: True
    input:
        rules.all.input,
    localrule: True
