import json
import re
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
import ray
from ray.cluster_utils import Cluster

import gumption

HERE = Path(__file__).parent
SCENE = """
local gambler = require("./parts/gambler")
return ai.scene { name = "bets", brains = { gambler }, on_start = function(world) world:spawn(gambler) end,
  report = function(world) return { purse = { total = world:agents()[1].total } } end }
"""
GAMBLER = """
return ai.brain { name = "gambler", config = { stake = 1, cheats = false, motto = "" }, memory = { total = 0 },
  on_update = function(self)
    if self.config.cheats then error("caught: " .. self.config.motto) end
    self.total += math.random() * self.config.stake
  end }
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "Meine Spiele ü"
    (folder / "parts").mkdir(parents=True)
    (folder / "scene.lua").write_text(SCENE)
    (folder / "parts/gambler.lua").write_text(GAMBLER)
    return folder


def test_rows_are_those_of_the_command_and_go_into_pandas(project):
    command = [Path(sys.executable).with_name("gumption"), "sweep", project, "--ticks=9", "--seeds=1..3", "--json"]
    lines = subprocess.check_output([*command, "--set=gambler.stake=1,2"], text=True).splitlines()
    table = pandas.DataFrame(gumption.sweep(project, 9, range(1, 4), {"gambler.stake": [1, 2]}))
    assert list(table.columns) == ["seed", "gambler.stake", "hash", "report.purse.total", "error"]
    assert list(table["hash"]) == [json.loads(line)["hash"] for line in lines]
    assert gumption.run(project, 9, 3, {"gambler.stake": 2})["hash"] == table["hash"].iloc[-1]


def test_mistakes_are_named(project):
    with pytest.raises(gumption.GumptionError, match="did you mean `stake`"):
        gumption.sweep(project, 1, set={"gambler.stak": [1]})
    with pytest.raises(gumption.GumptionError, match=r"caught: a, b[\s\S]*gambler.lua:4"):
        gumption.run(project, 1, set={"gambler.cheats": True, "gambler.motto": "a, b"})
    rows = gumption.sweep(project, 1, set={"gambler.cheats": [False, True]})
    assert [row["error"] is None for row in rows] == [True, False]


def test_a_cluster_gives_the_same_rows_though_a_node_is_killed(project):
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 80 << 20}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    try:
        worker = cluster.add_node(**node)
        ray.init(cluster.address, _node_ip_address="127.0.0.1")
        sweep = (project, 3000, range(8), {"gambler.stake": [1, 2], "gambler.cheats": [False, True]})

        def kill_midway(done, total):
            if done == total // 2:
                cluster.remove_node(worker, allow_graceful=False)

        assert gumption.sweep(*sweep, cluster=cluster.address, progress=kill_midway) == gumption.sweep(*sweep)
        assert len(ray.nodes()) == 2
        assert not worker.any_processes_alive()
    finally:
        ray.shutdown()
        cluster.shutdown()


def test_the_example_runs(tmp_path):
    flags = ["--trials=2", "--seeds=1", "--ticks=600", f"--plot={tmp_path / 'plot.png'}"]
    said = subprocess.check_output([sys.executable, HERE / "../examples/fair_siege.py", *flags], text=True)
    assert "At a strength of" in said
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_manual_s_first_example_runs():
    manual = (HERE / "../../../docs/python.md").read_text(encoding="utf-8")
    example = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0]
    assert "defender.strength" in subprocess.check_output([sys.executable, "-c", example], text=True)
