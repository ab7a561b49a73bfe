import torch
from torch import Tensor

from opconform import Kernel


def rnn_cell(*inputs: Tensor, activation: str) -> Tensor:
    if activation == "tanh":
        return torch.rnn_tanh_cell(*inputs)
    h_next = torch.rnn_relu_cell(*inputs)
    return torch.nn.functional.relu6(h_next) if activation == "relu6" else h_next


KERNELS: dict[str, Kernel] = {
    "LSTMCell": lambda x, h, c, *parameters: torch.lstm_cell(x, (h, c), *parameters),
    "RNNCell": rnn_cell,
}
