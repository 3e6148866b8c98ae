//! Choices.

rules! {
    "select-constant": "(select {true,false} x y)" => "{x,y}";
    "select-same": "(select c x x)" => "x";
    "select-negated": "(select (not c) x y)" => "(select c y x)";
    "select-negated": "(select ({ne,sle,ule} a b) x y)" => "(select ({eq,sgt,ugt} a b) y x)";
    "select-nested": "(select c (select c x y) z)" => "(select c x z)";
    "select-nested": "(select c x (select c y z))" => "(select c x z)";
    "select-equal": "(select (eq x y) x y)" => "y";
    "select-condition": "(select c true false)" => "c";
    "select-condition": "(select c false true)" => "(not c)";
    "select-to-extension": "(select c {1,-1} 0)" => "({extui,extsi} c)";
    "select-to-logic": "(select c {x,true} {false,x})" => "({andi,ori} c x)";
}
