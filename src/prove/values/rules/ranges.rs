//! Several tests of one value against constants. A test of two constants folds, so a right side
//! that has one covers both of its outcomes.

rules! {
    "equality-conflict": "(andi (eq x A) ({eq,ne} x B))" => "(andi (eq x A) ({eq,ne} A B))";
    "equality-cover": "(ori (ne x A) ({eq,ne} x B))" => "(ori (ne x A) ({eq,ne} A B))";
    "point-in-range": "(andi (eq x A) ({slt,sgt,ult,ugt} x B))"
        => "(andi (eq x A) ({slt,sgt,ult,ugt} A B))";
    "point-in-range": "(ori (eq x A) ({slt,sgt,ult,ugt} x B))" => "({slt,sgt,ult,ugt} x B)"
        if "({slt,sgt,ult,ugt} A B)";
    "hole-out-of-range": "(andi (ne x A) ({slt,sgt,ult,ugt} x B))" => "({slt,sgt,ult,ugt} x B)"
        if "({sge,sle,uge,ule} A B)";

    "range-intersection": "(andi ({slt,sgt,ult,ugt} x A) ({slt,sgt,ult,ugt} x B))"
        => "({slt,sgt,ult,ugt} x ({minsi,maxsi,minui,maxui} A B))";
    "range-union": "(ori ({slt,sgt,ult,ugt} x A) ({slt,sgt,ult,ugt} x B))"
        => "({slt,sgt,ult,ugt} x ({maxsi,minsi,maxui,minui} A B))";
    "range-conflict": "(andi ({sgt,ugt} x A) ({slt,ult} x B))" => "false"
        if "(ori ({sge,uge} A B) (eq (addi A 1) B))";
    "range-of-one": "(andi ({sgt,ugt} x A) ({slt,ult} x B))" => "(eq x (addi A 1))"
        if "(andi ({slt,ult} A B) (eq (subi (subi B A) 1) 1))";
    "range-cover": "(ori ({sgt,ugt} x A) ({slt,ult} x B))" => "true" if "({slt,ult} A B)";
}
