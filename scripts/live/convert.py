"""Fetches a SmolLM2 or SmolLM3 model from Hugging Face and writes it as an 8-bit GGUF file.

Usage: convert.py REPOSITORY OUTPUT

llama.cpp's own converter takes any model, but needs PyTorch and is not in its conda package.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

# By model type, which also names the architecture and the chat template: llama.cpp's name for how it splits words.
WORD_SPLITTERS = {"llama": "smollm", "smollm3": "llama-bpe"}


def read_tensors(path):
    """Yields the name and the float32 values of each tensor of a bfloat16 safetensors file."""
    data = np.memmap(path, dtype=np.uint8, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for name, tensor in json.loads(data[8:start].tobytes()).items():
        if name == "__metadata__":
            continue
        if tensor["dtype"] != "BF16":
            sys.exit(f"{name} is {tensor['dtype']}, and only BF16 is converted: name a ready file with GGUF=")
        begin, end = tensor["data_offsets"]
        upper_halves = data[start + begin : start + end].view(np.uint16)
        yield name, (upper_halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])


def interleave(weights, heads):
    """Hugging Face keeps the two halves of each rotary pair apart; llama.cpp wants them side by side."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_shape(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, config, tokenizer):
    added = tokenizer["added_tokens"]
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(vocabulary, key=vocabulary.get)
    types = {token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED for token in added}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(WORD_SPLITTERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(Path(__file__).with_name(config["model_type"] + ".jinja").read_text())


def add_weights(writer, config, path):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    q8 = gguf.GGMLQuantizationType.Q8_0
    for name, weights in read_tensors(path):
        if "q_proj" in name:
            weights = interleave(weights, config["num_attention_heads"])
        elif "k_proj" in name:
            weights = interleave(weights, config["num_key_value_heads"])
        name = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, q8), raw_dtype=q8)


def convert(repository, output):
    folder = Path(snapshot_download(repository, allow_patterns=["config.json", "tokenizer.json", "model*.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] not in WORD_SPLITTERS:
        sys.exit(f"a model of type {config['model_type']} is not converted: name a ready file with GGUF=")
    output.parent.mkdir(parents=True, exist_ok=True)
    partial = output.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, config["model_type"])
    add_shape(writer, config)
    add_tokenizer(writer, config, json.loads((folder / "tokenizer.json").read_bytes()))
    for shard in sorted(folder.glob("model*.safetensors")):
        add_weights(writer, config, shard)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.rename(output)


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
