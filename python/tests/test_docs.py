"""The guide's examples run. Those that need PyTorch are fenced as `py`."""

import re

from tools import PROJECT


def test_the_guide(capsys):
    guide = (PROJECT / "docs/training.md").read_text()
    names = {}
    for example in re.findall(r"```python\n(.*?)```", guide, re.DOTALL):
        exec(example, names)  # noqa: S102
    assert names["result"]["turns"] == 50 and "by seat" in capsys.readouterr().out
