"""Write the examples in docs/python.md into a folder: the Python ones numbered, the rest named for MediaPipe."""

import re
import sys
from pathlib import Path

page = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")
for number, (language, code) in enumerate(re.findall(r"```(python|sh)\n(.*?)```", page, re.DOTALL)):
    name = "beside_mediapipe" if "mediapipe" in code else f"example_{number}"
    Path(sys.argv[1], f"{name}.{language[:2]}").write_text(code, "utf-8")
