"""Writes embeddings.json, with sentence-transformers' own tokenizer and model. It needs that package."""

import json
from pathlib import Path

import sentence_transformers

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SHORT_TEXTS = [
    "Hi",
    "",
    "The quick brown fox jumps over the lazy dog.",
    "Wait... what?! (It's $3.50, i.e. 20% off; see <b>www.example.com/a_b</b>.)",
    "Crème brûlée à São Paulo, naïve Ångström — Straße",
    "東京は日本の首都です。 Привет, мир! 🙂",
    "Electroencephalography\tand  antidisestablishmentarianism",
]
LONG_TEXT = " ".join(f"On day {day} the river rose, and the keepers opened the gate." for day in range(1, 30))

model = sentence_transformers.SentenceTransformer(MODEL, device="cpu")


def case(text):
    ids = model.tokenizer(text, truncation=True, max_length=model.max_seq_length)["input_ids"]
    return {"text": text, "ids": ids, "embedding": [round(float(value), 6) for value in model.encode(text)]}


document = {
    "madeBy": f"sentence-transformers {sentence_transformers.__version__}, with {MODEL}",
    "short": [case(text) for text in SHORT_TEXTS],
    "long": case(LONG_TEXT),
}
Path(__file__).with_name("embeddings.json").write_text(json.dumps(document, ensure_ascii=False) + "\n", "utf-8")
