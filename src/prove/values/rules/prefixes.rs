//! Tests of the form `(x & M) == P`: CIDR blocks, key prefixes and flag words.

rules! {
    "prefix-empty": "({eq,ne} (andi x M) P)" => "{false,true}" if "(ne (andi P M) P)";
    "prefix-disjoint": "({andi,ori} ({eq,ne} (andi x M) P) ({eq,ne} (andi x N) Q))"
        => "{false,true}" if "(ne (andi P N) (andi Q M))";
    "prefix-disjoint": "(andi (eq (andi x M) P) (ne (andi x N) Q))" => "(eq (andi x M) P)"
        if "(ne (andi P N) (andi Q M))";

    // In these the block of M lies inside that of N.
    "prefix-nested": "({andi,ori} ({eq,ne} (andi x M) P) ({eq,ne} (andi x N) Q))"
        => "({eq,ne} (andi x M) P)" if "(andi (eq (andi M N) N) (eq (andi P N) Q))";
    "prefix-nested": "({ori,andi} ({eq,ne} (andi x M) P) ({eq,ne} (andi x N) Q))"
        => "({eq,ne} (andi x N) Q)" if "(andi (eq (andi M N) N) (eq (andi P N) Q))";
    "prefix-nested": "({andi,ori} ({eq,ne} (andi x M) P) ({ne,eq} (andi x N) Q))"
        => "{false,true}" if "(andi (eq (andi M N) N) (eq (andi P N) Q))";

    // Two blocks that differ in one bit of the mask make up the block without that bit.
    "prefix-siblings": "({ori,andi} ({eq,ne} (andi x M) P) ({eq,ne} (andi x M) Q))"
        => "({eq,ne} (andi x (xori M (xori P Q))) (andi P Q))"
        if "(andi (eq (ctpop (xori P Q)) 1) (eq (ori M (ori P Q)) M))";

    "point-in-prefix": "(andi (eq x A) ({eq,ne} (andi x M) P))"
        => "(andi (eq x A) ({eq,ne} (andi A M) P))";
    "point-in-prefix": "(ori (eq x A) (eq (andi x M) P))" => "(eq (andi x M) P)"
        if "(eq (andi A M) P)";
}
