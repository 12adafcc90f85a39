"""From files to a network. Only the classes of `transformers` itself are ever run."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file
from transformers.models.auto import modeling_auto

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted
from lmsql.models.neural.repository import EXAMPLE

# By these a config can name code or kernels to download, or other files of weights.
_NEVER_READ = ("auto_map", "implementation", "transformers_weights")


def not_causal(label: str, cause: str) -> LmsqlError:
    return LmsqlError(
        f"{label} is not a causal language model: {cause}. Name one that predicts each token from "
        f"those before it, such as {EXAMPLE}."
    )


def read_config(path: Path, label: str) -> Any:
    """It refuses what a config.json alone shows to be unusable."""
    with load_errors(label):
        written = json.loads(path.read_bytes())
        kind = written.get("model_type")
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
        config = transformers.CONFIG_MAPPING[kind].from_dict(_harmless(written))
        _class_name(config, label)
        if written.get("quantization_config"):
            raise LmsqlError(f"{label} is quantized. Name the model that it was made from.")
        return config


def _class_name(config: Any, label: str) -> str:
    """A multimodal class that is given only text runs the causal model inside it."""
    kind, classes = config.model_type, config.architectures or []
    causal: str | None = modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.get(kind)
    if causal and (not classes or any(_may_be(causal, each) for each in classes)):
        return causal
    multimodal: str | None = modeling_auto.MODEL_FOR_MULTIMODAL_LM_MAPPING_NAMES.get(kind)
    if multimodal and multimodal in (classes or [multimodal]) and not config.is_encoder_decoder:
        return multimodal
    raise not_causal(label, f"it is a {classes[0] if classes else kind}")


def _may_be(causal: str, architecture: str) -> bool:
    """Classes get renamed, as LLaMAForCausalLM was."""
    return architecture == causal or architecture.endswith(("ForCausalLM", "LMHeadModel"))


def _harmless(settings: Any) -> Any:
    if not isinstance(settings, dict):
        return settings
    kept = (key for key in settings if not any(part in key for part in _NEVER_READ))
    return {key: _harmless(settings[key]) for key in kept}


@lru_cache(maxsize=2)
def load_module(config_file: Path, weights: tuple[Path, ...], label: str) -> Any:
    """From a warehouse's files, which never change, so it is kept for the next call."""
    config = read_config(config_file, label)
    with load_errors(label):
        kind = getattr(transformers, _class_name(config, label))
        module, found = kind.from_pretrained(
            None,
            config=config.get_text_config() if kind.config_class is not type(config) else config,
            state_dict={name: each for path in weights for name, each in load_file(path).items()},
            dtype=torch.float32,
            local_files_only=True,
            output_loading_info=True,
        )
    if missing := sorted(found["missing_keys"]):
        raise LmsqlError(
            f"The weights of {label} lack {counted(len(missing), 'tensor')}, such as {missing[0]}, "
            "which would be left random. Name a whole causal language model."
        )
    return module.eval()


@contextmanager
def load_errors(label: str) -> Iterator[None]:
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
