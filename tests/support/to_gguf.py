"""Convert a small Llama-style model (SmolLM2) to GGUF for llama.cpp, without torch.

Usage: to_gguf.py MODEL_DIR OUT.gguf
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np


def tensors(path):
    """Those of a safetensors file in bfloat16, which is the upper half of a float32."""
    data = np.memmap(path, np.uint8, "r")
    start = 8 + int.from_bytes(data[:8], "little")
    for key, about in json.loads(bytes(data[8:start])).items():
        if key != "__metadata__":
            assert about["dtype"] == "BF16", about
            first, last = (start + offset for offset in about["data_offsets"])
            yield (
                key,
                (np.array(data[first:last].view("<u2"), np.uint32) << 16).view(np.float32).reshape(about["shape"]),
            )


source = Path(sys.argv[1])
config, tokenizer, tokenizer_config = (
    json.loads((source / f"{name}.json").read_text("utf-8")) for name in ("config", "tokenizer", "tokenizer_config")
)
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

out = gguf.GGUFWriter(sys.argv[2], "llama")
out.add_name(Path(sys.argv[2]).stem)
out.add_block_count(config["num_hidden_layers"])
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(heads)
out.add_head_count_kv(kv_heads)
out.add_rope_freq_base(float(config["rope_theta"]))
out.add_rope_dimension_count(config["hidden_size"] // heads)
out.add_layer_norm_rms_eps(config["rms_norm_eps"])
out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)

vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(vocabulary)
out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary])
out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
out.add_bos_token_id(config["bos_token_id"])
out.add_eos_token_id(config["eos_token_id"])
out.add_add_bos_token(False)
out.add_chat_template(tokenizer_config["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
Q8 = gguf.GGMLQuantizationType.Q8_0
for key, tensor in tensors(source / "model.safetensors"):
    # llama.cpp wants the rotary pairs interleaved.
    if groups := (heads if "q_proj" in key else kv_heads if "k_proj" in key else 0):
        tensor = tensor.reshape(groups, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    name = names.get_name(key, try_suffixes=(".weight",))
    if tensor.ndim == 1:
        out.add_tensor(name, tensor)
    else:
        out.add_tensor(name, gguf.quants.quantize(tensor, Q8), raw_dtype=Q8)

out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
