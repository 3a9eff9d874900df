"""Makes DataFrames of the engine's own arrays."""
from typing import Any

import numpy as np
import pandas as pd


def whole_if_full(numbers: Any, dtype: str) -> Any:
    """As pandas reads a file, a count with empty cells stays a float."""
    return numbers if dtype == "float64" or np.isnan(numbers).any() else numbers.astype(dtype)


def of_words(codes: Any, words: list[Any]) -> Any:
    """Numbers if every word is one, and otherwise a categorical."""
    texts = [word[0] if isinstance(word, tuple) else word for word in words]
    if not words or any(isinstance(word, str) for word in words):
        return pd.Categorical.from_codes(codes, categories=pd.Index(texts, dtype=object))
    if all(isinstance(text, str) and text.lstrip("-").isdigit() for text in texts):
        if max(map(len, texts)) > 15:  # such as an id, which no float would keep
            return pd.Categorical.from_codes(codes, categories=texts)
        dtype = "int64"
    else:
        dtype = "bool" if all(isinstance(word, bool) for word in words) else "float64"
    numbers = np.array([word[1] if isinstance(word, tuple) else word for word in words] + [np.nan], float)
    return whole_if_full(numbers[codes], dtype)


def frame_of(columns: list[tuple[str, str, Any, list[Any]]]) -> pd.DataFrame:
    arrays = {}
    while columns:  # so that an array that is converted is freed at once
        name, dtype, values, words = columns.pop(0)
        arrays[name] = of_words(values, words) if dtype == "words" else whole_if_full(values, dtype)
    return pd.DataFrame(arrays, copy=False)
