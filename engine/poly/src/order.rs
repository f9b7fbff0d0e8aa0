/// Which basis vectors of a free module are the greater ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Later ones.
    Up,
    Down,
}

/// One stage of a monomial order. Ties go to the next stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// Weighted degree and then reverse lexicographic order on the next variables, one a weight.
    GRevLex(Vec<i32>),
    Lex(usize),
    /// The first differing exponent decides, and the smaller wins: a local order.
    RevLex(usize),
    /// `Lex` on variables that may have negative exponents.
    GroupLex(usize),
    GroupRevLex(usize),
    /// Weights of the next variables, which stay to be ordered by later blocks.
    Weights(Vec<i32>),
    Position(Position),
}

impl Block {
    /// How many variables the block orders completely.
    pub fn variables(&self) -> usize {
        match self {
            Self::GRevLex(weights) => weights.len(),
            Self::Lex(n) | Self::RevLex(n) | Self::GroupLex(n) | Self::GroupRevLex(n) => *n,
            Self::Weights(_) | Self::Position(_) => 0,
        }
    }
}

/// A monomial order. Without a `Position` block, terms of a module compare last by `Position::Up`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MonomialOrder(pub Vec<Block>);

impl MonomialOrder {
    pub fn grevlex(variables: usize) -> Self {
        Self(vec![Block::GRevLex(vec![1; variables])])
    }

    pub fn lex(variables: usize) -> Self {
        Self(vec![Block::Lex(variables)])
    }

    /// An order that eliminates the first `eliminated` variables.
    pub fn eliminate(eliminated: usize, variables: usize) -> Self {
        Self(vec![Block::Weights(vec![1; eliminated]), Block::GRevLex(vec![1; variables])])
    }

    pub fn variables(&self) -> usize {
        self.0.iter().map(Block::variables).sum()
    }
}
