"""The release's dataset card."""

from crowdgold.files import write_text
from crowdgold.pipeline.plan import Plan
from crowdgold.publish.card import dataset_card
from crowdgold.publish.findings import Findings


def run(plan: Plan) -> None:
    write_text(plan.layout.release("README.md"), dataset_card(Findings(plan)))
