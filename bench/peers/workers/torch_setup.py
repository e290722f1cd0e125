"""PyTorch at its fastest on one thread."""

import torch


def set_up_torch() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
