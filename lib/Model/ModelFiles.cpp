#include "Model/ModelFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;

std::vector<std::string> passport::listModelFiles(StringRef Path) {
  if (!sys::fs::is_directory(Path))
    return {Path.str()};
  return {(Path + "/" + PolicyGraphName).str(),
          (Path + "/" + PolicySpecName).str()};
}

Error passport::checkPolicyFolder(StringRef Folder) {
  auto Holds = [&](StringRef Name) {
    return sys::fs::exists(Folder + "/" + Name);
  };
  if (Holds(PolicyGraphName))
    return Error::success();
  if (!Holds("saved_model.pb") && !Holds("saved_model.pbtxt"))
    return createStringError("it is not a regular file, nor a folder with " +
                             PolicyGraphName);
  // The command names no path, so that none can become shell syntax.
  return createStringError(
      "it is a TensorFlow SavedModel; convert it in that folder, leaving out "
      "tf_agents if that did not save it, with: python3 -c 'import tf_agents, "
      "tensorflow as tf; c = tf.lite.TFLiteConverter.from_saved_model(\".\", "
      "[\"action\"]); c.allow_custom_ops = True; m = c.convert(); "
      "open(\"model.tflite\", \"wb\").write(m)'");
}

Error passport::checkModelBytes(StringRef Bytes, StringRef Format) {
  if (Bytes.empty())
    return createStringError("the file is empty");
  if (Bytes.starts_with("version https://git-lfs"))
    return createStringError(
        "the file is a Git LFS pointer; fetch the model with 'git lfs pull'");
  if (all_of(Bytes.take_front(8),
             [](char C) { return isPrint(C) || isSpace(C); }))
    return createStringError("the file is text, not " + Format);
  if (Bytes.size() < 8)
    return createStringError("the file is cut short");
  return Error::success();
}
