"""m2k install."""

import json
import os
import venv
from pathlib import Path

import pytest
from jupyter_client.kernelspec import KernelSpec


@pytest.mark.parametrize(
    "arguments, environment, folder",
    [
        ([], {"JUPYTER_DATA_DIR": "data"}, "data/kernels/m2"),
        (["--user", "--name", "Other"], {"JUPYTER_DATA_DIR": "data"}, "data/kernels/other"),
        (["--prefix", "a prefix"], {}, "a prefix/share/jupyter/kernels/m2"),
    ],
)
def test_locations(m2k, program, tmp_path, arguments, environment, folder):
    assert m2k("install", *arguments, **environment).returncode == 0
    spec = KernelSpec.from_resource_dir(str(tmp_path / folder))
    assert spec.argv == [str(Path(program).resolve()), "kernel", "-f", "{connection_file}"]
    assert spec.language == "Macaulay2"


def test_sys_prefix_is_the_active_environment(m2k, tmp_path):
    venv.create(tmp_path / "env")
    m2k("install", "--sys-prefix", PATH=f"{tmp_path}/env/bin:{os.environ['PATH']}")
    assert (tmp_path / "env/share/jupyter/kernels/m2/kernel.json").exists()


def test_only_force_replaces_another_programs_kernel(m2k, tmp_path):
    spec = tmp_path / "share/jupyter/kernels/m2/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text('{"argv": ["another"]}')
    refused = m2k("install", "--prefix", ".")
    assert refused.returncode == 1 and "--force" in refused.stderr
    assert json.loads(spec.read_text())["argv"] == ["another"]
    assert m2k("install", "--prefix", ".", "--force").returncode == 0
    assert json.loads(spec.read_text())["argv"][1] == "kernel"
    assert m2k("install", "--prefix", ".").returncode == 0


@pytest.mark.parametrize("name", ["", "..", "a/b", "a b"])
def test_bad_names_are_refused(m2k, tmp_path, name):
    assert m2k("install", "--prefix", ".", "--force", "--name", name).returncode == 1
    assert not list(tmp_path.iterdir())
