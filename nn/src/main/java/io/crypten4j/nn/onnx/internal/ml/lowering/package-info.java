/**
 * Rewrites the operators of ai.onnx.ml at a model's owner, so that their attributes become secret
 * constants.
 */
@NullMarked
package io.crypten4j.nn.onnx.internal.ml.lowering;

import org.jspecify.annotations.NullMarked;
