// A driver with passes and a dialect of its own, and a bug seeded in each.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

// Right for addi, and wrong for subi.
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

// The larger of two signed integers.
struct MaxOp : Op<MaxOp, OpTrait::NOperands<2>::Impl, OpTrait::OneResult> {
  using Op::Op;
  static StringRef getOperationName() { return "toy.max"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  // Wrong for zero, as if the integers were unsigned.
  OpFoldResult fold(ArrayRef<Attribute>) {
    if (getOperand(0) == getOperand(1) || matchPattern(getOperand(1), m_Zero()))
      return getOperand(0);
    return {};
  }

  // Right only if both ops have the same second operand.
  struct DropInnerMax : OpRewritePattern<MaxOp> {
    using OpRewritePattern::OpRewritePattern;
    LogicalResult matchAndRewrite(MaxOp op,
                                  PatternRewriter &rewriter) const override {
      auto inner = op.getOperand(0).getDefiningOp<MaxOp>();
      if (inner)
        rewriter.modifyOpInPlace(
            op, [&] { op.setOperand(0, inner.getOperand(0)); });
      return success(inner);
    }
  };
  static void getCanonicalizationPatterns(RewritePatternSet &patterns,
                                          MLIRContext *context) {
    patterns.add<DropInnerMax>(context);
  }
};

struct ToyDialect : Dialect {
  ToyDialect(MLIRContext *context)
      : Dialect("toy", context, TypeID::get<ToyDialect>()) {
    addOperations<MaxOp>();
  }
  static StringRef getDialectNamespace() { return "toy"; }
};

struct Lower : PassWrapper<Lower, OperationPass<func::FuncOp>> {
  StringRef getArgument() const override { return "toy-lower"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }
  void runOnOperation() override {
    getOperation().walk([](MaxOp op) {
      IRRewriter(op).replaceOpWithNewOp<arith::MaxSIOp>(op, op.getOperand(0),
                                                        op.getOperand(1));
    });
  }
};

int main(int argc, char **argv) {
  PassRegistration<Swap<arith::AddIOp>>();
  PassRegistration<Swap<arith::SubIOp>>();
  PassRegistration<Lower>();
  registerCanonicalizerPass();
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect, ToyDialect>();
  return asMainReturnCode(MlirOptMain(argc, argv, "toy-opt", registry));
}
