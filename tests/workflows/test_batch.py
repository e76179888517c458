import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path, PureWindowsPath

import pytest

import posecls
from posecls.core.cores import usable_cores
from posecls.io.output_names import OutputNames
from posecls.workflows.batch import Outcome, run_batch
from tests.helpers import run, run_json, start


def fragile(name):
    if name == "crash":
        os._exit(1)
    return Outcome(name, int(name) / 2)


def test_a_crash_or_an_error_costs_only_its_own_input():
    results = list(run_batch(fragile, ["2", "crash", "4", "x", "6"], 2))
    assert [result.result for result in results] == [1, None, 2, None, 3]
    assert "crashed" in results[1].error and "ValueError" in results[3].error


def test_an_unreachable_scheduler_is_one_line(clip, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("posecls.workflows.batch.CONNECT_SECONDS", 0.3)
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


def slow(name):
    time.sleep(0 if name == "1" else 3)
    return Outcome(name, name)


@pytest.mark.parametrize("loss", ["workers", "scheduler"])
def test_a_cluster_that_fails_keeps_what_was_done(loss, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("posecls.workflows.batch.NO_WORKER_SECONDS", 1.5)
    monkeypatch.setattr("posecls.workflows.batch.CONNECT_SECONDS", 2)
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "silence_logs": 100}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as cluster:
        outcomes = run_batch(slow, ["1", "2", "3"], 1, cluster.scheduler_address)
        assert next(outcomes).result == "1"
        cluster.scale(0) if loss == "workers" else cluster.sync(cluster.scheduler.close)
        rest = list(outcomes)
    assert [outcome.input for outcome in rest] == ["2", "3"]
    assert "the cluster at" in rest[-1].error


def test_a_profiler_that_keeps_our_stack_frames_breaks_nothing(clip):
    kept = []
    sys.setprofile(lambda frame, *_: "estimation" in frame.f_code.co_filename and kept.append(dict(frame.f_locals)))
    try:
        assert posecls.count(clip, jobs=1).count == 2
    finally:
        sys.setprofile(None)
    assert kept


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_a_containers_quota_bounds_the_cores(files, cores, monkeypatch):
    Path("cpu").mkdir()
    for name, content in files.items():
        Path(name).write_text(f"{content}\n")
    monkeypatch.setattr("posecls.core.cores.CGROUP", Path())
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert usable_cores() == cores


def test_inputs_on_two_drives():
    inputs = [PureWindowsPath("C:/clips/a.mp4"), PureWindowsPath("D:/clips/a.mp4")]
    names = OutputNames.for_inputs(Path("out"), inputs, ".csv")
    assert [names.of(path) for path in inputs] == [Path("out/C/clips/a.mp4.csv"), Path("out/D/clips/a.mp4.csv")]


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_links_are_followed_once_and_a_loop_costs_only_itself(clip):
    Path("in").mkdir()
    Path("elsewhere").mkdir()
    shutil.copy(clip, "elsewhere/a.mp4")
    for link, target in {"linked": "../elsewhere", "up": "..", "here": ".", "loop.mp4": "loop.mp4"}.items():
        Path("in", link).symlink_to(target)
    results = run_json("classify", "in", "--summary", "all.csv")
    assert [(one["input"], one.get("count")) for one in results] == [("in/linked/a.mp4", 2), ("in/loop.mp4", None)]
