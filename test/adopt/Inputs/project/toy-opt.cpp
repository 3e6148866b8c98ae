// A driver with two passes that swap operands. One of them is wrong.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

template <typename Op>
struct Swap : PassWrapper<Swap<Op>, OperationPass<func::FuncOp>> {
  StringRef getArgument() const override {
    return std::is_same_v<Op, arith::AddIOp> ? "toy-swap-addi"
                                             : "toy-swap-subi";
  }
  void runOnOperation() override {
    this->getOperation().walk(
        [](Op op) { op->setOperands({op.getRhs(), op.getLhs()}); });
  }
};

int main(int argc, char **argv) {
  PassRegistration<Swap<arith::AddIOp>>();
  PassRegistration<Swap<arith::SubIOp>>();
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect>();
  return asMainReturnCode(MlirOptMain(argc, argv, "toy-opt", registry));
}
