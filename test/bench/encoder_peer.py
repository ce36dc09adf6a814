"""Encodes a corpus as sentence-transformers does: sorted by length, in padded batches of 32. See encoder.ts."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

BATCH = 32

folder, corpus = map(Path, sys.argv[1:])
texts = [json.loads(line)["text"] for line in corpus.open(encoding="utf8")]

started = time.process_time()
tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
tokenizer.enable_padding()
tokenizer.enable_truncation(256)
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(folder / "onnx/model.onnx", options)

order = np.argsort([len(text) for text in texts])
vectors = np.zeros((len(texts), 384))
tokens = 0
for start in range(0, len(texts), BATCH):
    rows = order[start : start + BATCH]
    encoded = tokenizer.encode_batch([texts[row] for row in rows])
    ids = np.array([each.ids for each in encoded])
    mask = np.array([each.attention_mask for each in encoded])
    states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
    total = (states * mask[:, :, None].astype(np.float32)).sum(axis=1)
    vectors[rows] = total / np.linalg.norm(total, axis=1, keepdims=True)
    tokens += int(mask.sum())

seconds = time.process_time() - started
print(json.dumps({"seconds": seconds, "tokens": tokens / len(texts), "first": vectors[0].tolist()}))
