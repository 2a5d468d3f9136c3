"""Training the rewriter or the writer: adapters on a small T5."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from carl_kiosk.english.words import for_models
from carl_kiosk.models.talk_format import MAX_TOKENS
from training import lora

#: The loss is over the batch's own tokens, so many of the commonest, and so many others. That
#: costs a fifth of the whole vocabulary's, which is a third of the model.
_COMMON_TOKENS, _RANDOM_TOKENS = 3000, 2500

#: What the model is given, and what it should write.
Example = tuple[str, str]
Pair = tuple[list[int], list[int]]


def train(base: Path, passes: Sequence[Sequence[Example]], target: Path, *, rank: int) -> None:
    # The same sums, in the forms that are quickest for short texts on a processor.
    model = transformers.T5ForConditionalGeneration.from_pretrained(
        base, attn_implementation="eager", dense_act_fn="gelu_pytorch_tanh"
    )
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
    tokenizer.enable_truncation(MAX_TOKENS)
    weights = lora.adapt(model, rank, leave=["lm_head"])

    if lora.HAS_BFLOAT16:
        # Or the frozen weights are rounded again at every step.
        for layer in model.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.bfloat16()

    def loss(batch: Sequence[Pair]) -> Any:
        sources = lora.padded([source for source, _ in batch])
        wanted = lora.padded([target for _, target in batch])
        mask = sources != 0
        states = model.decoder(
            input_ids=torch.nn.functional.pad(wanted, (1, 0))[:, :-1],
            encoder_hidden_states=model.encoder(sources, mask).last_hidden_state,
            encoder_attention_mask=mask,
            use_cache=False,
        ).last_hidden_state[wanted != 0]
        others = torch.randint(tokenizer.get_vocab_size(), (_RANDOM_TOKENS,))
        tokens = torch.cat([sources.ravel(), wanted.ravel(), torch.arange(_COMMON_TOKENS), others])
        tokens = tokens.unique()
        logits = states @ model.lm_head.weight[tokens].T
        places = torch.searchsorted(tokens, wanted[wanted != 0])
        return torch.nn.functional.cross_entropy(logits, places)

    def encoded(example: Example) -> Pair:
        given, wanted = example
        return tokenizer.encode(given).ids, tokenizer.encode(for_models(wanted)).ids

    def length(pair: Pair) -> int:
        return len(pair[0]) + 2 * len(pair[1])

    examples = [list(map(encoded, rows)) for rows in passes]
    rounded = torch.autocast("cpu", enabled=lora.HAS_BFLOAT16)(loss)
    lora.train(weights, examples, rounded, length=length, batch_size=16, rate=2e-3)
    lora.save(weights, target)
