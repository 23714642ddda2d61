"""Converts the small networks below with TensorFlow 2.15, into the folders beside this file.

Each folder has the layout that ml-compiler-opt saves. Where the outputs are not random, or have a
seed, expected.json holds what TensorFlow's interpreter gives for each entry of inputs.json in turn.

    PYTHONPATH=python python3 test/Inputs/policies/make.py
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

import passport

HERE = Path(__file__).parent
INTEGERS = {"mask", "is_free", "is_hint", "is_local", "max_stage", "min_stage", "li_size", "stage"}
SCALARS = {"progress", *passport.PRIORITY_FEATURES}
TYPES = {"float32": "float", "int64": "int64_t", "int32": "int32_t"}
random = np.random.default_rng(0)


def weights(*shape):
    return tf.constant(random.normal(0, 0.5, shape), tf.float32)


def dense(x, units, activation=tf.identity):
    layer = tf.tensordot(x, weights(x.shape[-1], units), 1)
    return activation(tf.nn.bias_add(layer, weights(units)))


def logits(seen):
    """Quantiles, logarithms and embeddings, as MLGO's networks have."""
    parts = []
    for name in "weighed_reads_by_max", "liverange_size", "use_def_density", "progress":
        x = tf.tile(seen[name][:, None], [1, 33]) if name == "progress" else seen[name]
        x = tf.where(tf.math.is_inf(x), 1.0, x)[..., None]
        buckets = tf.raw_ops.Bucketize(input=x, boundaries=[0, 0, 0.01, 0.1, 0.25, 0.5, 0.9, 1])
        rank = tf.cast(buckets, tf.float32) / 8
        parts += [rank * rank, tf.sqrt(rank), (tf.math.log(x + 0.01) + 2) / 3]
    parts += [tf.gather(weights(7, 2), seen["max_stage"]),
              tf.cast(seen["is_hint"], tf.float32)[..., None]]
    hidden = dense(dense(tf.concat(parts, -1), 51, tf.nn.relu), 4, tf.nn.relu)
    learned = 0.05 * tf.squeeze(dense(hidden, 1), -1) - 3 * seen["use_def_density"]
    return tf.where(tf.cast(seen["mask"], tf.bool), learned, -1e10)


def greedy(seen):
    return {"index_to_evict": tf.clip_by_value(tf.argmax(logits(seen), -1), 0, 32)}


def sampling(seen):
    values = logits(seen)
    return {"index_to_evict": tf.random.categorical(values, 1)[:, 0], "logits": values,
            "choices": tf.cast(tf.reduce_sum(seen["mask"], -1), tf.int32)}


def careless(seen):
    return {"index_to_evict": tf.random.uniform([1], 0, 33, tf.int64)}


def priority(seen):
    size = tf.cast(seen["li_size"], tf.float32)
    inputs = tf.stack([tf.math.log(size + 1), tf.cast(seen["stage"], tf.float32)], -1)
    mean = size - 200 + dense(dense(inputs, 4, tf.nn.relu), 1)[:, 0]
    return {"priority": mean + 20 * tf.random.normal([1], seed=7), "mean": mean}


def unsupported(seen):
    return {"index_to_evict": tf.argmax(tf.cumsum(tf.sin(seen["use_def_density"]), -1), -1)}


def operators(seen):
    """Every other operator. The batch's size is left open, which keeps those that read shapes."""
    x = seen["liverange_size"][:, :6] * 4 - 2
    y = seen["use_def_density"][:, :6]
    stage, other = seen["max_stage"][:, :6], seen["min_stage"][:, :6]
    grid = tf.reshape(x, [-1, 2, 3])
    single = tf.reshape(x, [1, 6])
    values = {
        "elu": tf.nn.elu(x), "exp": tf.exp(-x), "logistic": tf.sigmoid(x), "tanh": tf.tanh(x),
        "rsqrt": tf.math.rsqrt(y + 1), "square": tf.square(y), "relu": tf.nn.relu(x[:, 1:]),
        "distance": tf.square(x - y),
        "relu6": tf.nn.relu6((9 * x)[:, 1:]),
        "leaky": tf.nn.leaky_relu(x, 0.3), "quotient": x / (y + 1),
        "clipped": tf.maximum(tf.minimum(x[:, 2:], 1), -1), "abs": tf.abs(x),
        "extremes": tf.maximum(x, y) - tf.minimum(x, y), "integers": stage * other - stage + 3,
        "outer": grid[:, :, :1] + tf.reshape(y, [-1, 1, 6]), "rounded": tf.cast(3 * x, tf.int32),
        "less": x < y, "at_most": stage <= other, "greater": stage > other, "at_least": x >= y,
        "logic": ((stage != other) & (x < 0)) | ~tf.cast(stage, tf.bool),
        "rows": tf.compat.v1.where(grid[0, :, 0] > 0, grid[0], -grid[0]),
        "hot": tf.one_hot(stage, 3), "hot_rows": tf.one_hot(other, 2, 5, -1, axis=1),
        "filled": tf.fill(tf.shape(x), y[0, 0]), "zeros": tf.zeros_like(x),
        "broadcast": tf.broadcast_to(stage[:, None], [1, 1, 2, 1, 2, 6]),
        "tiled": tf.tile(grid, [1, 2, 2]),
        "transposed": tf.transpose(grid, [2, 0, 1]), "packed": tf.stack([x, y], 1),
        "backwards": x[:, -2:0:-2], "reversed": grid[:, ::-1, 1],
        "squeezed": tf.squeeze(grid[:, :, :1], 2) + tf.squeeze(grid[:, :1, :2]),
        "expanded": tf.expand_dims(x, 1),
        "gathered": tf.gather(grid, tf.minimum(stage[0], 2), axis=2),
        "sum": tf.reduce_sum(grid, 1), "mean": tf.reduce_mean(grid, [0, 2], keepdims=True),
        "product": tf.reduce_prod(grid, -1), "most": tf.reduce_max(grid, 1),
        "least": tf.reduce_min(stage), "where_least": tf.argmin(grid, 1, tf.int32),
        "softmax": tf.nn.softmax(grid), "log_softmax": tf.nn.log_softmax(x),
        "unbiased": tf.matmul(x, weights(6, 9)), "uniform": tf.random.uniform([6], seed=1),
        "normal": tf.random.normal([5], seed=2), "drawn": tf.random.categorical(
            tf.reshape(single, [2, 3]), 3, seed=3),
    }
    return greedy(seen) | {name: tf.cast(value, tf.int64) if value.dtype == tf.bool else value
                           for name, value in values.items()}


def observe():
    """Some columns are masked, and hold zeros."""
    legal = random.random(33) < 0.4
    legal[:6] = True
    seen = {name: legal * (random.integers(0, 5, 33) if name in INTEGERS else
                           random.integers(0, 101, 33) / 100)
            for name in passport.EVICTION_FEATURES}
    seen |= {"mask": legal * 1, "progress": random.random(1).round(2), "weight": np.array([0.5]),
             "li_size": random.integers(16, 900, 1), "stage": random.integers(0, 5, 1)}
    return {name: values.tolist() for name, values in seen.items()}


def convert(network, batch):
    names = passport.PRIORITY_FEATURES if network is priority else passport.EVICTION_FEATURES
    specs = {name: tf.TensorSpec([batch] if name in SCALARS else [batch, 33],
                                 tf.int64 if name in INTEGERS else tf.float32, name)
             for name in names} | {"step_type": tf.TensorSpec([batch], tf.int32, "step_type")}
    module = tf.Module()
    module.action = tf.function(lambda **seen: network(seen)).get_concrete_function(**specs)
    with tempfile.TemporaryDirectory() as saved:
        tf.saved_model.save(module, saved, signatures={"action": module.action})
        converter = tf.lite.TFLiteConverter.from_saved_model(saved)
        converter.allow_custom_ops = True
        return converter.convert()


def save(network, inputs, batch=1, repeats=True):
    folder = HERE / network.__name__
    folder.mkdir(exist_ok=True)
    model = convert(network, batch)
    (folder / "model.tflite").write_bytes(model)
    runner = tf.lite.Interpreter(model_content=model).get_signature_runner("action")
    results = [runner(**{name: np.reshape(seen.get(name, 0), slot["shape"]).astype(slot["dtype"])
                         for name, slot in runner.get_input_details().items()})
               for seen in inputs if network is not careless]
    outputs = runner.get_output_details()
    spec = []
    for name in sorted(outputs, key=lambda key: (key not in ("index_to_evict", "priority"), key)):
        tensor, port = outputs[name]["name"].split(":")
        spec.append({"logging_name": name, "tensor_spec": {
            "name": tensor, "port": int(port), "type": TYPES[outputs[name]["dtype"].__name__],
            "shape": results[0][name].shape if results else [1]}})
    write_lines(folder / "output_spec.json", spec)
    if repeats:
        write_lines(folder / "expected.json", [
            {name: [float(f"{value:.7g}") for value in values.ravel()]
             for name, values in result.items()} for result in results])


def write_lines(path, entries):
    path.write_text("[" + ",\n ".join(json.dumps(entry) for entry in entries) + "]\n")


inputs = [observe() for _ in range(3)]
write_lines(HERE / "inputs.json", inputs)
for each in greedy, priority:
    save(each, inputs)
save(operators, inputs, batch=None)
for each in sampling, careless, unsupported:
    save(each, inputs, repeats=False)
