"""Real Turkle and real Potato on loopback, each from its own environment, with workers in Chromium."""

import base64
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from lab import ROOT
from working import METHODS, assert_labels_are_what_was_clicked, fill_in, study

pytestmark = pytest.mark.slow
WORKERS = ("worker1", "worker2")
ACCOUNTS = f"""
from django.contrib.auth.models import User
User.objects.create_superuser("admin", password="admin")
for name in {WORKERS}:
    User.objects.create_user(name, password=name)
"""


def program(variable, name):
    assert variable in os.environ, f"set {variable} to the platform's virtual environment, as .ci/run does"
    return str(Path(os.environ[variable]) / "bin" / name)


@contextmanager
def serving(command, folder, environment=None):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = folder / "server.log"
    with log.open("w") as output:
        words = [word.format(port=port) for word in command]
        server = subprocess.Popen(words, cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        for _ in range(600):
            assert server.poll() is None, log.read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def in_two_rounds(lab, collect):
    """Rate's batch can be built only from Select's answers."""
    for names in ([name for name in METHODS if name != "rate"], ["rate"]):
        lab.snakemake("batches")
        for name in names:
            collect(name, lab.folder / "batches" / name / "001")
    assert lab.snakemake("batches").count("nothing is owed") == len(METHODS)
    lab.snakemake()
    assert_labels_are_what_was_clicked(lab.results)


def test_every_method_on_turkle(lab, browser, tmp_path):
    site = {"DJANGO_SETTINGS_MODULE": "site_settings", "PYTHONPATH": str(ROOT / "tests/turkle_site")}
    environment, django = os.environ | site | {"SITE_FOLDER": str(tmp_path)}, program("TURKLE_ENV", "django-admin")
    for words in (["migrate", "-v0"], ["shell", "-c", ACCOUNTS]):
        subprocess.run([django, *words], env=environment, check=True)
    with serving([django, "runserver", "--noreload", "127.0.0.1:{port}"], tmp_path, environment) as url:

        def signed_in(name):
            page = browser.new_context(base_url=url).new_page()
            page.goto("/login/")
            page.fill("[name=username]", name)
            page.fill("[name=password]", name)
            page.press("[name=password]", "Enter")
            page.wait_for_url(url + "/")
            return page

        admin, workers = signed_in("admin"), list(map(signed_in, WORKERS))

        def create(kind, **content):
            headers = {"Authorization": "Basic " + base64.b64encode(b"admin:admin").decode()}
            response = admin.request.post(f"/api/{kind}/", data=content, headers=headers)
            assert response.ok, response.text()
            return response.json()["id"]

        def collect(name, folder):
            template, table = (
                (folder / file).read_text(encoding="utf-8") for file in ("turkle_template.html", "turkle_2_workers.csv")
            )
            project = create("projects", name=name, html_template=template, filename="t.html")
            batch = create(
                "batches", name=name, project=project, filename="b.csv", csv_text=table, assignments_per_task=2
            )
            for page in workers:
                for _ in table.splitlines()[1:]:
                    page.goto(f"/batch/{batch}/accept_next_task/")
                    frame = page.frame_locator("#task_assignment_iframe")
                    frame.locator("#submitButton").click()
                    assert frame.locator(".cg-fault").first.text_content() == "Please pick one."
                    fill_in(frame, name, by_keyboard=page is workers[0])
                    frame.locator("#submitButton").click()
                    page.wait_for_url(url + "/")
            lab.write(f"responses/{name}/1.csv", admin.request.get(f"/admin/turkle/batch/{batch}/download/").body())

        in_two_rounds(study(lab, "turkle"), collect)


def test_every_method_on_potato(lab, browser, tmp_path):
    def collect(name, folder):
        project = shutil.copytree(folder / "potato_2_workers", tmp_path / name)
        code = (folder / "README.txt").read_text().split("The completion code is ")[1][:8]
        with serving([program("POTATO_ENV", "potato"), "start", "config.yaml", "-p", "{port}"], project) as url:
            for worker in WORKERS:
                page, requested = browser.new_context().new_page(), []
                page.on("request", lambda request, seen=requested: seen.append(request.url))
                page.goto(f"{url}/?PROLIFIC_PID={worker}&STUDY_ID=study&SESSION_ID=session-{worker}")
                for _ in (project / "pages.jsonl").read_text().splitlines():
                    page.wait_for_load_state("networkidle")
                    page.click("#next-btn")
                    assert page.locator(".cg-fault").first.text_content() == "Please pick one."
                    fill_in(page, name, by_keyboard=worker == WORKERS[0])
                    with page.expect_navigation():
                        page.click("#next-btn")
                assert code in page.content()
                assert [each for each in requested if not each.startswith((url, "data:"))] == []
        shutil.copytree(project / "annotation_output", lab.folder / "responses" / name / "001")

    in_two_rounds(study(lab, "potato"), collect)
