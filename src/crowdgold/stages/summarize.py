"""What the terminal shows at the end of a run."""

from crowdgold.files import write_text
from crowdgold.pipeline.plan import Plan
from crowdgold.publish.findings import Findings
from crowdgold.publish.summary import summary


def run(plan: Plan) -> None:
    write_text(plan.root / "summary.txt", summary(Findings(plan)))
