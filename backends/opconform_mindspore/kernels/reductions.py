from mindspore import ops

from opconform import Kernel
from opconform.conventions import reduction


def by_primitive(primitive: type) -> Kernel:
    return reduction(lambda x, axes, keep: primitive(keep_dims=keep)(x, axes))


KERNELS: dict[str, Kernel] = {
    **{name: by_primitive(getattr(ops, name)) for name in ("ReduceMax", "ReduceMean", "ReduceMin")},
    **{name: by_primitive(getattr(ops, name)) for name in ("ReduceProd", "ReduceSum")},
    "CumSum": lambda x, axis, *, exclusive, reverse: ops.CumSum(bool(exclusive), bool(reverse))(
        x, axis.item()
    ),
}
