"""From a folder of files to a network. Only the classes of `transformers` itself are ever run."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted

_LOCAL = {"local_files_only": True, "trust_remote_code": False}


def not_causal(label: str, cause: str) -> LmsqlError:
    return LmsqlError(
        f"{label} is not a causal language model: {cause}. Name one that predicts each token from "
        "those before it, such as hf:distilbert/distilgpt2."
    )


def read_config(folder: Path, label: str) -> Any:
    """It refuses what its config.json alone shows to be unusable."""
    with _reading(label):
        written = json.loads((folder / "config.json").read_bytes())
        kind, classes = written.get("model_type"), written.get("architectures") or []
        if kind not in transformers.CONFIG_MAPPING:
            if "auto_map" in written:
                raise LmsqlError(
                    f"{label} needs code from its own repository, which lmsql never runs. Name a "
                    "model that transformers itself supports, or upgrade transformers."
                )
            raise LmsqlError(
                f"transformers {transformers.__version__} does not know the model_type of {label}, "
                f"{kind!r}. Check its config.json, or upgrade transformers."
            )
        causal = MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.get(kind)
        if causal is None or (classes and not any(_may_be(causal, each) for each in classes)):
            raise not_causal(label, f"it is a {classes[0] if classes else kind}")
        if written.get("quantization_config"):
            raise LmsqlError(f"{label} is quantized. Name the model that it was made from.")
        config: Any = transformers.AutoConfig.from_pretrained(folder, **_LOCAL)
    # A config may name kernels to download, and a file of weights in another format.
    config._attn_implementation = config._experts_implementation = None
    vars(config).pop("transformers_weights", None)
    return config


def _may_be(causal: str, architecture: str) -> bool:
    """Classes get renamed, as LLaMAForCausalLM was."""
    return architecture == causal or architecture.endswith(("ForCausalLM", "LMHeadModel"))


@lru_cache(maxsize=2)
def load_module(folder: Path, revision: str, label: str) -> Any:
    """It is kept for the next call, unless the folder then has another `revision`."""
    config = read_config(folder, label)
    with _reading(label):
        module, found = transformers.AutoModelForCausalLM.from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            use_safetensors=True,
            output_loading_info=True,
            **_LOCAL,
        )
    if missing := sorted(found["missing_keys"]):
        raise LmsqlError(
            f"The weights of {label} lack {counted(len(missing), 'tensor')}, such as {missing[0]}, "
            "which would be left random. Name a whole causal language model."
        )
    return module.eval()


@contextmanager
def _reading(label: str) -> Iterator[None]:
    """Silences `transformers`, which fails in many ways on a damaged file."""
    logging: Any = transformers.utils.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(logging.CRITICAL)
    logging.disable_progress_bar()
    try:
        yield
    except LmsqlError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise LmsqlError(
            f"Cannot load {label}: {cause}. Check that its config.json and its weights are whole, "
            "and belong together."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()
