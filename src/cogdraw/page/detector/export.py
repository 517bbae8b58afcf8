"""A PyTorch network as one ONNX file. Needs the `train` extra."""

import logging
import warnings
from typing import Any

import torch
from torch import Tensor, nn


def as_onnx(
    network: nn.Module, name: str, view: Tensor, free_axes: dict[int, Any], outputs: list[str]
) -> bytes:
    """The input may vary along `free_axes`. Its name must not be that of an operation in the network."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.cpu().eval().to(memory_format=torch.contiguous_format),
            (view,),
            input_names=[name],
            output_names=outputs,
            dynamic_shapes=(free_axes,),
            verbose=False,
        )
    assert program is not None
    # The exporter notes each node's source file, and those paths are the builder's own business.
    for node in program.model.graph:
        node.metadata_props.clear()
    return bytes(program.model_proto.SerializeToString())
