"""Write a model as ONNX into a folder, which `install --model FOLDER` takes."""

import argparse
import sys
from pathlib import Path

from radar_hooks.core.errors import RadarError
from radar_hooks.setup.install import model

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--model", default=model.DEFAULT, help="a name on Hugging Face, or a folder")
args = parser.parse_args()
try:
    model.export(args.model, args.folder)
except RadarError as error:
    sys.exit(str(error))
