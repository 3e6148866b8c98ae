//! The identities that hold of every float, with infinities, NaNs and both zeros.

rules! {
    "commute": "({addf,mulf,minimumf,maximumf} x y)" => "({addf,mulf,minimumf,maximumf} y x)";
    "identity": "({addf,subf,mulf,divf,minimumf,maximumf} x {-0.0,0.0,1.0,1.0,inf,-inf})" => "x";
    "identity": "({minnumf,maxnumf} x nan)" => "x";
    "idempotence": "({minimumf,maximumf,minnumf,maxnumf} x x)" => "x";
    "nan-spreads": "({addf,subf,mulf,divf,minimumf,maximumf} x nan)" => "nan";
    "nan-spreads": "({subf,divf} nan x)" => "nan";
    "double": "(addf x x)" => "(mulf x 2.0)";
    // The constant has no bit beside its sign and its exponent, and a reciprocal.
    "exact-reciprocal": "(divf x A)" => "(mulf x (divf 1.0 A))"
        if "(andi (eq (bitcast A) (andi (bitcast A) (bitcast (copysign inf A))))
                  (fone (absf A) (select (foeq A 0.0) (absf A) inf)))";

    "negate": "(mulf x -1.0)" => "(negf x)";
    "negate": "(subf -0.0 x)" => "(negf x)";
    "double-negation": "(negf (negf x))" => "x";
    "add-negation": "({addf,subf} x (negf y))" => "({subf,addf} x y)";
    "negate-factor": "({mulf,divf} (negf x) y)" => "(negf ({mulf,divf} x y))";
    "multiply-negations": "({mulf,divf} (negf x) (negf y))" => "({mulf,divf} x y)";
    "absolute-negation": "(absf ({negf,absf} x))" => "(absf x)";
    "absolute-product": "({mulf,divf} (absf x) (absf y))" => "(absf ({mulf,divf} x y))";

    "idempotence": "({floor,ceil,trunc,round,roundeven} ({floor,ceil,trunc,round,roundeven} x))"
        => "({floor,ceil,trunc,round,roundeven} x)";
    "merge-extensions": "(extf (extf x))" => "(extf x)";
    "truncate-extension": "(truncf (extf x))" => "x";

    "mirror": "({foeq,fone,folt,fole,fogt,foge,ford} x y)"
        => "({foeq,fone,fogt,foge,folt,fole,ford} y x)";
    "mirror": "({fueq,fune,fult,fule,fugt,fuge,funo} x y)"
        => "({fueq,fune,fugt,fuge,fult,fule,funo} y x)";
    "negate-comparison": "(not ({foeq,fone,folt,fole,ford,fueq,fune,fult,fule,funo} x y))"
        => "({fune,fueq,fuge,fugt,funo,fone,foeq,foge,fogt,ford} x y)";
    "compare-extensions": "({foeq,fone,folt,fole,fueq,fune,fult,fule} (extf x) (extf y))"
        => "({foeq,fone,folt,fole,fueq,fune,fult,fule} x y)";
    "constant-predicate": "({ffalse,ftrue} x y)" => "{false,true}";
}
