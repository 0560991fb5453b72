"""Network weights as float16 safetensors. Nothing here can run code from a file."""

from collections.abc import Mapping
from typing import TypeVar

import safetensors.torch
import torch
from torch import nn

from core.errors import InputError

Network = TypeVar("Network", bound=nn.Module)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def placed(network: Network) -> Network:
    """`network` on the best device, in the memory layout in which convolutions run fastest."""
    return network.to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]


def weights_bytes(network: nn.Module) -> bytes:
    def stored(tensor: torch.Tensor) -> torch.Tensor:
        # Running variances can lie outside float16's range, and are few.
        fits = tensor.is_floating_point() and tensor.ndim > 1
        return (tensor.half() if fits else tensor).detach().cpu().contiguous()

    return safetensors.torch.save({name: stored(tensor) for name, tensor in network.state_dict().items()})


def load_weights(network: nn.Module, data: bytes, defaults: Mapping[str, torch.Tensor] | None = None) -> None:
    """Fill `network` from `weights_bytes`, and set it to evaluation. `defaults` are for layers that a file may lack."""
    try:
        network.load_state_dict({**(defaults or {}), **safetensors.torch.load(data)})
    except (safetensors.SafetensorError, RuntimeError) as error:
        raise InputError("The model file is damaged, or holds another kind of model.") from error
    network.eval()
