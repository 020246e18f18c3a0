// Field numbers are those of onnx.proto.
#include "tools/export/onnx_tests.h"

#include <fmt/format.h>

#include <protozero/pbf_writer.hpp>

#include "fuzz/inputs/operands.h"
#include "oracle/batch_oracle.h"
#include "oracle/files.h"
#include "oracle/reference.h"
#include "targets/run/python/python_text.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;
using Message = protozero::pbf_writer;

/// The first in which `Div` takes 8- and 16-bit integers.
constexpr int kOpset = 14;
constexpr int kIrVersion = 7;

int32_t element_type(Type type) {
  constexpr std::array kCodes{3, 5, 6, 7, 2, 4, 12, 13, 10, 16, 1, 11};
  return kCodes[static_cast<size_t>(type)];
}

std::string tensor(const char* name, const Column& values) {
  std::string bytes;
  Message message(bytes);
  message.add_int64(1, static_cast<int64_t>(values.size()));
  message.add_int32(2, element_type(values.type()));
  message.add_string(8, name);
  message.add_bytes(9, values.data<char>(), values.size() * byte_size(values.type()));
  return bytes;
}

void add_value_info(Message& graph, protozero::pbf_tag_type field, const char* name,
                    const Batch& batch) {
  Message info(graph, field);
  info.add_string(1, name);
  Message type(info, 2);
  Message tensor_type(type, 1);
  tensor_type.add_int32(1, element_type(batch.type()));
  Message shape(tensor_type, 2);
  Message(shape, 1).add_int64(1, static_cast<int64_t>(batch.size()));
}

void add_node(Message& graph, Operation op) {
  constexpr int kIntegerAttribute = 2;
  Message node(graph, 1);
  node.add_string(1, "a");
  node.add_string(1, "b");
  node.add_string(2, "out");
  node.add_string(4, is_remainder(op) ? "Mod" : "Div");
  if (!is_remainder(op)) return;
  Message attribute(node, 5);
  attribute.add_string(1, "fmod");
  attribute.add_int64(3, op == Operation::TruncMod ? 1 : 0);
  attribute.add_enum(20, kIntegerAttribute);
}

std::string model(const std::string& name, Operation op, const Batch& batch) {
  std::string bytes;
  Message message(bytes);
  message.add_int64(1, kIrVersion);
  message.add_string(2, "modcheck");
  {
    Message graph(message, 7);
    add_node(graph, op);
    graph.add_string(2, name);
    add_value_info(graph, 11, "a", batch);
    add_value_info(graph, 11, "b", batch);
    add_value_info(graph, 12, "out", batch);
  }
  Message(message, 8).add_int64(2, kOpset);
  return bytes;
}

void write_test(const fs::path& folder, Operation op, const Batch& batch) {
  Column expected(batch.type());
  reference_batch(op, batch, expected);
  write_file(folder / "model.onnx", model(folder.filename(), op, batch));
  // Without this, ONNX's runner accepts a relative error of 0.001.
  write_file(folder / "data.json", "{\"atol\": 0, \"rtol\": 0}\n");
  write_file(folder / "test_data_set_0/input_0.pb", tensor("a", batch.a));
  write_file(folder / "test_data_set_0/input_1.pb", tensor("b", batch.b));
  write_file(folder / "test_data_set_0/output_0.pb", tensor("out", expected));
}

/// INT_MIN % -1 kills some runners, so it has a test of its own and hides no other.
std::map<std::string, std::vector<Pair>> pairs_by_test(Operation op, Type type,
                                                       const std::vector<Reproducer>& corpus) {
  std::map<std::string, std::vector<Pair>> tests;
  const auto add = [&](const char* test, Pair pair) {
    if (is_exceptional(op, type, pair)) return;
    if (is_signed(type) && pair == Pair{sign_bit(type), all_ones(type)}) {
      tests["min_by_minus_one"] = {pair};
    } else {
      tests[test].push_back(pair);
    }
  };
  const std::vector<Bits> values = boundary_values(type);
  for (const Bits a : values) {
    for (const Bits b : values) add("edges", {a, b});
  }
  for (const Reproducer& reproducer : corpus) {
    if (reproducer.spec.types.at(0) == type) add("corpus", reproducer.witness.pair);
  }
  return tests;
}

}  // namespace

size_t export_onnx_tests(const fs::path& folder, std::span<const Operation> operations,
                         std::span<const Type> types, const std::vector<Reproducer>& corpus) {
  size_t count = 0;
  for (const Operation op : operations) {
    for (const Type type : types) {
      const bool exists =
          op == Operation::TruncMod ||
          (!is_float(type) && (op == Operation::FloorMod || op == Operation::TruncDiv));
      if (!exists) continue;
      const char* node = op == Operation::FloorMod   ? "mod"
                         : op == Operation::TruncMod ? "mod_fmod"
                                                     : "div";
      for (const auto& [test, pairs] : pairs_by_test(op, type, corpus)) {
        write_test(folder / fmt::format("test_{}_{}_{}", node, numpy_name(type), test), op,
                   Batch(type, pairs));
        ++count;
      }
    }
  }
  return count;
}

}  // namespace modcheck
