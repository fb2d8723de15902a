"""Writes WAV files with transformers' features for Whisper, and PyTorch's stft, to a folder."""

import json
import struct
import sys
import uuid
import warnings
import wave
from pathlib import Path

import numpy as np
import torch
from transformers import WhisperFeatureExtractor

warnings.filterwarnings("ignore", "A window was not provided")

FOLDER = Path(sys.argv[1])
RANDOM = np.random.default_rng(0)


def voice(seconds, rate):
    """Syllables of a gliding pitch with its overtones, all below 8 kHz."""
    time = np.arange(seconds * rate) / rate
    phase = 2 * np.pi * (140 * time + 6 * np.sin(3 * time))
    overtones = sum(np.sin(k * phase) / k for k in range(1, 40))
    return 0.3 * overtones * np.sin(2 * np.pi * time) ** 4


def write_wav(name, channels, rate):
    """Returns the one channel that a reader should make of the file."""
    full_scale = 2**31
    whole = np.round(np.stack(channels, 1) * full_scale).astype("<i4")
    with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
        file.setparams((len(channels), 4, rate, 0, "NONE", ""))
        file.writeframes(whole.tobytes())
    return whole.mean(1) / full_scale


def write_extensible(name, samples):
    """Floats under the header that ffmpeg gives them."""
    data = samples.astype("<f4").tobytes()
    guid = uuid.UUID("00000003-0000-0010-8000-00aa00389b71").bytes_le
    form = struct.pack("<HHIIHHHHI", 0xFFFE, 1, 16000, 64000, 4, 32, 22, 32, 4) + guid
    body = b"WAVEfmt " + struct.pack("<I", len(form)) + form
    body += b"data" + struct.pack("<I", len(data)) + data
    (FOLDER / f"{name}.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    return samples


def read_recording(name):
    with wave.open(str(FOLDER / f"{name}.wav")) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768


def write_features(name, samples, bands=80):
    found = WhisperFeatureExtractor(feature_size=bands)(samples, sampling_rate=16000)
    np.save(FOLDER / f"{name}.npy", found.input_features[0])


def write_transforms():
    cases = [
        (16, {}),
        (16, {"hopLength": 5, "window": "hann"}),
        (15, {"hopLength": 4, "window": "blackman", "normalized": True}),
        (16, {"hopLength": 3, "window": "hamming", "center": False}),
        (16, {"hopLength": 2, "window": "hamming", "winLength": 9}),
        (12, {"winLength": 7}),
    ]
    names = {"hopLength": "hop_length", "winLength": "win_length"}
    x = torch.from_numpy(RANDOM.normal(size=(2, 101)))
    for i, (size, options) in enumerate(cases):
        keys = {names.get(key, key): value for key, value in options.items()}
        if "window" in keys:
            make = getattr(torch, f"{keys['window']}_window")
            keys["window"] = make(keys.get("win_length", size), dtype=torch.float64)
        z = torch.stft(x, size, return_complex=True, **keys)
        # No signal has these spectra, so the inverse must do more than undo the transform.
        changed = z * torch.from_numpy(RANDOM.uniform(size=z.shape))
        arrays = {
            "x": x,
            "z": z,
            "zeroPadded": torch.stft(x, size, return_complex=True, pad_mode="constant", **keys),
            "changed": changed,
            "back": torch.istft(changed, size, **keys),
            "cut": torch.istft(changed, size, length=90, **keys),
        }
        np.savez(FOLDER / f"stft{i}.npz", **{key: a.numpy() for key, a in arrays.items()})
    (FOLDER / "stft.json").write_text(json.dumps(cases))


write_features("short", write_wav("short", [voice(3, 16000)], 16000))
write_features("speech", read_recording("speech"))
write_features("floats", write_extensible("floats", read_recording("speech")))
stereo = [voice(31, 16000), RANDOM.normal(0, 0.01, 31 * 16000)]
write_features("long", write_wav("long", stereo, 16000), 128)
write_wav("fast", [voice(3, 44100)], 44100)
write_features("fast", voice(3, 16000))
write_transforms()
