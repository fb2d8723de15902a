"""Cases in which NumPy's function of the same name gets the same arguments."""

import re

import numpy as np
from dtypes import COMPLEX, DTYPES, Refused, widened
from inputs import Operand
from results import Big, exact
from table import case

ALL_DTYPES = DTYPES + COMPLEX


def snake_case(name):
    return re.sub("(?<=.)[A-Z]", lambda capital: "_" + capital[0].lower(), name)


def for_numpy(value):
    match value:
        case Operand():
            return widened(value.values)
        case Big():
            return value.value
        case list() | tuple():
            return type(value)(for_numpy(item) for item in value)
    return value


def numpy_result(op, args):
    """What NumPy refuses, we must refuse too. The dtype is left to the caller."""
    has_options = args and isinstance(args[-1], dict)
    positions, options = (args[:-1], args[-1]) if has_options else (args, {})
    keys = {snake_case(key): for_numpy(value) for key, value in options.items() if key != "dtype"}
    try:
        return getattr(np, snake_case(op.removeprefix("np.")))(*for_numpy(positions), **keys)
    except (ValueError, IndexError, TypeError) as error:
        raise Refused("shape", "index", "argument") from error


def as_results(values, dtype, expect=exact):
    is_list = isinstance(values, list | tuple)
    return [expect(each, dtype) for each in values] if is_list else expect(values, dtype)


def mirrored(op, args, dtype, expect=exact, out=None):
    """The result, or each of a list of results, is NumPy's in `dtype`."""
    return case(args, lambda: as_results(numpy_result(op, args), dtype, expect), out=out)


def refused(code, *args):
    def oracle():
        raise Refused(code)

    return case(args, oracle)
