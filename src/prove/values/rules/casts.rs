//! Changes of width. Of the rules with one left side, the types pick the one that applies.

rules! {
    "merge-extensions": "({extsi,extui,extsi} ({extsi,extui,extui} x))" => "({extsi,extui,extui} x)";
    "merge-truncations": "(trunci (trunci x))" => "(trunci x)";
    "truncate-extension": "(trunci ({extsi,extui} x))" => "x";
    "truncate-extension": "(trunci ({extsi,extui} x))" => "({extsi,extui} x)";
    "truncate-extension": "(trunci ({extsi,extui} x))" => "(trunci x)";
    "narrow": "(trunci ({addi,subi,muli,andi,ori,xori} x y))"
        => "({addi,subi,muli,andi,ori,xori} (trunci x) (trunci y))";
    "extend-logic": "({andi,ori,xori} (extsi x) (extsi y))" => "(extsi ({andi,ori,xori} x y))";
    "extend-logic": "({andi,ori,xori} (extui x) (extui y))" => "(extui ({andi,ori,xori} x y))";
    "compare-extensions": "({eq,ne,slt,sle,ult,ule} (extsi x) (extsi y))"
        => "({eq,ne,slt,sle,ult,ule} x y)";
    "compare-extensions": "({eq,ne,slt,sle,ult,ule} (extui x) (extui y))"
        => "({eq,ne,ult,ule,ult,ule} x y)";
    "extension-is-zero": "({eq,ne,eq,ne} ({extsi,extsi,extui,extui} x) 0)" => "({eq,ne,eq,ne} x 0)";
}
