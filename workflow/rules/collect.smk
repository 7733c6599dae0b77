# Buying answers: what to ask next, the batches that ask it, and pay.
#
# Needs the labelled tasks. Makes next/<task>.csv, private/pay/ and, beside the study, batches/.

import secrets


rule allocate:
    """The items that need more answers, for a task with a `budget` or `precision`."""
    input:
        labelled("{task}"),
        rules.filter.output.submissions,
        stamp=stamp_of("allocate"),
    output:
        twins(layout.per_task("next", "{task}")),
    log:
        layout.log("{task}", "allocate"),
    localrule: plan.is_small
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    run:
        run_job(plan, "allocate", log, wildcards.task)


rule pay:
    """Prolific's approve and bonus lists."""
    input:
        expand(rules.ingest.output + rules.filter.output, task=plan.tasks_where(prolific=True)),
        stamp=stamp_of("pay"),
    output:
        directory(layout.private("pay")),
    log:
        layout.log("pay"),
    localrule: True
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    run:
        run_job(plan, "pay", log)


rule batches:
    """Orders what is still owed. A batch is no output of any rule, so no rerun can touch it."""
    input:
        labelled(*TASKS),
        expand(rules.filter.output.submissions, task=TASKS),
        products.label_stamps(plan),
        # A name that no run has used makes the rule run every time.
        layout.stamp("batches", secrets.token_hex(8)),
    log:
        layout.log("batches"),
    localrule: True
    run:
        run_job(plan, "batches", log)
