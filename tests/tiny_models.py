"""Random checkpoints of each family, written by transformers itself."""

import io
import json

import sentencepiece
import torch
import transformers

from sartor.engines.neural.model.checkpoint import Checkpoint

FAMILIES = ["t5", "gated_t5", "marian", "marian_separate", "m2m_100", "nllb"]
ENGLISH = ["The valve is open.", "Close the big door now, please: X1 X2", "Wait 1234567890 seconds"]
GERMAN = ["Das Ventil ist offen.", "Schließen Sie die große Tür: X1 X2", "Warten, 1234567890"]
VOCABULARY = 320
PLAIN_PAIRS = {  # with no typographic marks, as OPUS-MT saw its data
    "Don't move the pump's lid.": "N'ôtez pas le couvercle de l'appareil.",
    'Press "Stop" to end it.': 'Appuyez sur "Arrêt" pour finir.',
    "Wait 5-10 days - or more.": "Attendez 5-10 jours - ou plus.",
}


def load(folder, dtype=torch.float32):
    return Checkpoint.read(folder).network(torch.device("cpu"), dtype)


def save_tiny_model(family, folder):
    torch.manual_seed(0)
    model = {"t5": _t5, "gated_t5": _t5, "marian": _marian, "marian_separate": _marian}.get(
        family, _m2m
    )(family, folder)
    with torch.no_grad():  # norms and biases start as ones and zeros, which would hide mistakes
        for name, tensor in [*model.named_parameters(), *model.named_buffers()]:
            if tensor.dim() == 1 or name == "final_logits_bias":
                tensor += 0.1 * torch.randn_like(tensor)
    model.eval().save_pretrained(folder)
    return folder, model


def save_plain_marian(folder):
    """English to French. It knows PLAIN_PAIRS by heart, and lacks every typographic mark."""
    torch.manual_seed(0)
    source = _train_pieces(folder / "source.spm", [*PLAIN_PAIRS, "X12"])
    target = _train_pieces(folder / "target.spm", [*PLAIN_PAIRS.values(), "X12"])
    _write_ids(folder / "vocab.json", ["</s>", "<unk>", "<pad>", *target, *source])
    tokenizer = transformers.MarianTokenizer(
        *(str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    )
    shape = _SHAPE | {"encoder_layers": 1, "decoder_layers": 2, "init_std": 0.05, "dropout": 0}
    model = transformers.MarianMTModel(
        transformers.MarianConfig(**shape, pad_token_id=2, decoder_start_token_id=2, eos_token_id=0)
    )
    batch = tokenizer(
        [*PLAIN_PAIRS], text_target=[*PLAIN_PAIRS.values()], padding=True, return_tensors="pt"
    )
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(120):
        model(**batch).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.eval().save_pretrained(folder)
    return folder


def _train_pieces(path, texts, **options):
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=written,
        vocab_size=70,
        hard_vocab_limit=False,
        minloglevel=2,
        **options,
    )
    path.write_bytes(written.getvalue())
    model = sentencepiece.SentencePieceProcessor(model_proto=written.getvalue())
    return [model.id_to_piece(index) for index in range(3, len(model))]


def _write_ids(path, pieces):
    ids = {piece: index for index, piece in enumerate(dict.fromkeys(pieces))}
    path.write_text(json.dumps(ids))
    return ids


def _t5(family, folder):
    _train_pieces(
        folder / "spiece.model",
        [*ENGLISH, *GERMAN, "translate English to German"],
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
    )
    gated = {
        "feed_forward_proj": "gated-gelu",
        "tie_word_embeddings": False,
        "num_decoder_layers": 4,
    }
    config = transformers.T5Config(
        vocab_size=VOCABULARY,
        d_model=32,
        d_kv=6,
        d_ff=48,
        num_layers=2,
        num_heads=4,
        decoder_start_token_id=0,
        relative_attention_num_buckets=8,
        relative_attention_max_distance=20,
        **(gated if family == "gated_t5" else {}),
    )
    model = transformers.T5ForConditionalGeneration(config)
    if family == "gated_t5":
        model.lm_head.weight = torch.nn.Parameter(0.3 * torch.randn(VOCABULARY, 32))
    return model


_SHAPE = {
    "vocab_size": VOCABULARY,
    "d_model": 32,
    "encoder_layers": 2,
    "decoder_layers": 3,
    "init_std": 0.2,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 48,
    "decoder_ffn_dim": 40,
    "scale_embedding": True,
    "max_position_embeddings": 512,
}


def _marian(family, folder):
    source, target = (
        _train_pieces(folder / "source.spm", ENGLISH),
        _train_pieces(folder / "target.spm", GERMAN),
    )
    control, separate = ["</s>", "<unk>", "<pad>"], family == "marian_separate"
    if separate:
        _write_ids(folder / "vocab.json", [*control, *source[::-1]])
        _write_ids(folder / "target_vocab.json", [*control, *target[::-1]])
    else:
        _write_ids(folder / "vocab.json", [*control, ">>nld<<", ">>deu<<", *target[::-1], *source])
    settings = {
        "separate_vocabs": separate,
        "source_lang": "en",
        "target_lang": "de" if separate else "gmw",
    }
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    config = transformers.MarianConfig(
        **_SHAPE,
        activation_function="swish",
        pad_token_id=2,
        decoder_start_token_id=2,
        share_encoder_decoder_embeddings=not separate,
    )
    return transformers.MarianMTModel(config)


def _m2m(family, folder):
    pieces = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        *_train_pieces(folder / "sentencepiece.bpe.model", ENGLISH + GERMAN)[::-1],
    ]
    if family == "m2m_100":
        _write_ids(folder / "vocab.json", pieces)
    else:
        letters = sorted(set("▁".join(ENGLISH + GERMAN)) - {" "})
        ids = {piece: index for index, piece in enumerate([*pieces[:4], *letters])}
        transformers.NllbTokenizer(vocab=ids, merges=[]).save_pretrained(folder)
    return transformers.M2M100ForConditionalGeneration(transformers.M2M100Config(**_SHAPE))
