"""Writes an array of a .npz file, or the pixels of a picture, as a .npy file to standard output.

usage: to_npy.py FILE [NAME]

On failure it prints the reason there instead, and ends with status 1.
"""

import io
import sys
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def array_of_archive(path: Path, name: str | None) -> NDArray[Any]:
    with zipfile.ZipFile(path) as archive:
        names = [member.removesuffix(".npy") for member in archive.namelist() if member.endswith(".npy")]
        if not names:
            raise ValueError(
                "it is a zip archive with no NumPy array. Save its data with np.save('data.npy', array), "
                "such as torch.load(path).numpy() for a PyTorch file, or give --raw to take its bytes as they are"
            )
        if name is None and len(names) > 1:
            raise ValueError(f"it holds {', '.join(names)}; choose one, as in {path}:{names[0]}")
        if name is not None and name not in names:
            raise ValueError(f"it has no array named {name}, only {', '.join(names)}")
        with archive.open(f"{names[0] if name is None else name}.npy") as member:
            return np.asarray(np.load(member, allow_pickle=False))


def pixels_of_picture(path: Path) -> NDArray[Any]:
    """Rows, columns and, unless it is grey, channels, in the order in which they are stored."""
    from PIL import Image  # only pictures need it

    Image.MAX_IMAGE_PIXELS = None
    with Image.open(path) as picture:
        if getattr(picture, "n_frames", 1) > 1 and picture.format != "MPO":  # whose further frames are previews
            raise ValueError("it has several frames; save them with np.save('data.npy', imageio.v3.imread(path))")
        stored = str([tile[3] for tile in picture.tile])
        has_16_bits = ";16B" in stored or ";16L" in stored or ";16N" in stored or "65535" in stored
        if has_16_bits and picture.mode in ("RGB", "RGBA", "CMYK"):
            raise ValueError(
                "Pillow would cut its 16-bit colours to 8; "
                "save them with np.save('data.npy', cv2.imread(path, cv2.IMREAD_UNCHANGED))"
            )
        if picture.mode in ("P", "PA"):
            has_alpha = picture.mode == "PA" or "transparency" in picture.info
            return np.asarray(picture.convert("RGBA" if has_alpha else "RGB"))
        picture.load()
        pixels = np.asarray(picture.convert("L") if picture.mode == "1" else picture)
        return pixels.astype(np.uint16) if has_16_bits and picture.format != "TIFF" else pixels


def main() -> int:
    path, name = Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else None
    warnings.simplefilter("ignore")
    try:
        with path.open("rb") as file:
            is_archive = file.read(2) == b"PK" or path.suffix.lower() == ".npz"
        if name is not None and not is_archive:
            raise ValueError("only a .npz file has arrays with names")
        array = array_of_archive(path, name) if is_archive else pixels_of_picture(path)
    except Exception as failure:  # the decoders raise many kinds
        print(failure, end="")
        return 1
    with io.FileIO(sys.stdout.fileno(), "w") as pipe:  # NumPy would seek in a buffered one
        np.save(pipe, array)
    return 0


if __name__ == "__main__":
    sys.exit(main())
