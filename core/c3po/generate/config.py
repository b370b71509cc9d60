"""The sizes of the network."""

from dataclasses import dataclass

NEVER = -1e9  # as a score or a log probability


@dataclass(frozen=True)
class Config:
    inputs: int = 5120
    outputs: int = 768
    width: int = 192
    hidden: int = 512
    heads: int = 6
    encoder_layers: int = 4
    decoder_layers: int = 2
    max_source: int = 96
    max_output: int = 128
