import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from posecls.batch import run_batch
from tests.helpers import run, run_json, start


def fragile(name):
    if name == "crash":
        os._exit(1)
    return {"input": name, "half": int(name) / 2}


def test_a_crash_or_an_error_costs_only_its_own_input():
    results = list(run_batch(fragile, ["2", "crash", "4", "x", "6"], 2))
    assert [result.get("half") for result in results] == [1, None, 2, None, 3]
    assert "crashed" in results[1]["error"] and "ValueError" in results[3]["error"]


def test_an_unreachable_scheduler_is_one_line(clip, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("posecls.batch.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run("classify", clip, "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert result.exit_code == 1 and "cannot reach a Dask scheduler" in result.stderr


def test_a_cluster_that_loses_a_worker_gives_the_local_results(clip):
    distributed = pytest.importorskip("distributed")
    names = [shutil.copy(clip, f"{number}.mp4") for number in range(12)]
    Path("elsewhere").mkdir()
    with ExitStack() as stack:

        def dask(*arguments):
            common = [
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
                "--scheduler-file",
                "cluster.json",
            ]
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *common], cwd="elsewhere", stderr=subprocess.DEVNULL
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", "0")
        workers = [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file="elsewhere/cluster.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            process = start("classify", *names, "--json", "--no-cache", "--scheduler", client.scheduler.address)
            stack.callback(process.kill)
            while not (len(busy := client.processing()) == 2 and all(busy.values())):
                assert process.poll() is None
                time.sleep(0.02)
            workers[0].kill()
            output, messages = process.communicate(timeout=120)
    assert process.returncode == 0, messages + output
    assert output == run("classify", *names, "--json").stdout
    assert run_json("classify", names[0])[0]["count"] == 2
