package io.latchwork.internal;

/**
 * Makes a thread that is short of stack overflow now, before it starts something that it must finish.
 *
 * <p>Each method has a frame of one to four pages of 4 KiB, made of variables that it never uses. The interpreter
 * builds that frame. Compiled code does not, but HotSpot checks on entry that there would be room for it, in case it has
 * to go back to the interpreter. So a call costs a few instructions, where a recursion of that depth would cost more
 * than a lock. The branch that is never taken keeps the compiler from dropping the frame. {@code HeadroomTest} measures
 * the room that is left in each kind of code.
 *
 * <p>There are four sizes because the checks nest: code that has passed one check may call code that makes a smaller one,
 * and knows that it will pass.
 */
@SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
public final class Headroom {
    private static final Headroom OPAQUE = new Headroom(false);

    private final boolean never;

    private Headroom(boolean never) {
        this.never = never;
    }

    // spotless:off

    /** Checks for room to change a queue and wake its threads, in code that makes no further check. */
    public static void forWaking() {
        long aA, aB, aC, aD, aE, aF, aG, aH, aI, aJ, aK, aL, aM, aN, aO, aP, aQ, aR, aS, aT, aU, aV, aW, aX, aY, aZ;
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a_, bA, bB, bC, bD, bE, bF, bG, bH, bI, bJ, bK, bL, bM, bN, bO;
        long bP, bQ, bR, bS, bT, bU, bV, bW, bX, bY, bZ, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b_, cA, cB, cC, cD;
        long cE, cF, cG, cH, cI, cJ, cK, cL, cM, cN, cO, cP, cQ, cR, cS, cT, cU, cV, cW, cX, cY, cZ, c0, c1, c2, c3;
        long c4, c5, c6, c7, c8, c9, c_, dA, dB, dC, dD, dE, dF, dG, dH, dI, dJ, dK, dL, dM, dN, dO, dP, dQ, dR, dS;
        long dT, dU, dV, dW, dX, dY, dZ, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, d_, eA, eB, eC, eD, eE, eF, eG, eH;
        long eI, eJ, eK, eL, eM, eN, eO, eP, eQ, eR, eS, eT, eU, eV, eW, eX, eY, eZ, e0, e1, e2, e3, e4, e5, e6, e7;
        long e8, e9, e_, fA, fB, fC, fD, fE, fF, fG, fH, fI, fJ, fK, fL, fM, fN, fO, fP, fQ, fR, fS, fT, fU, fV, fW;
        long fX, fY, fZ, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f_, gA, gB, gC, gD, gE, gF, gG, gH, gI, gJ, gK, gL;
        long gM, gN, gO, gP, gQ, gR, gS, gT, gU, gV, gW, gX, gY, gZ, g0, g1, g2, g3, g4, g5, g6, g7, g8, g9, g_, hA;
        if (OPAQUE.never) {
            throw new AssertionError();
        }
    }

    /** Checks for room to wait for a lock and to release it again, which calls {@link #forWaking}. */
    public static void forLock() {
        long aA, aB, aC, aD, aE, aF, aG, aH, aI, aJ, aK, aL, aM, aN, aO, aP, aQ, aR, aS, aT, aU, aV, aW, aX, aY, aZ;
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a_, bA, bB, bC, bD, bE, bF, bG, bH, bI, bJ, bK, bL, bM, bN, bO;
        long bP, bQ, bR, bS, bT, bU, bV, bW, bX, bY, bZ, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b_, cA, cB, cC, cD;
        long cE, cF, cG, cH, cI, cJ, cK, cL, cM, cN, cO, cP, cQ, cR, cS, cT, cU, cV, cW, cX, cY, cZ, c0, c1, c2, c3;
        long c4, c5, c6, c7, c8, c9, c_, dA, dB, dC, dD, dE, dF, dG, dH, dI, dJ, dK, dL, dM, dN, dO, dP, dQ, dR, dS;
        long dT, dU, dV, dW, dX, dY, dZ, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, d_, eA, eB, eC, eD, eE, eF, eG, eH;
        long eI, eJ, eK, eL, eM, eN, eO, eP, eQ, eR, eS, eT, eU, eV, eW, eX, eY, eZ, e0, e1, e2, e3, e4, e5, e6, e7;
        long e8, e9, e_, fA, fB, fC, fD, fE, fF, fG, fH, fI, fJ, fK, fL, fM, fN, fO, fP, fQ, fR, fS, fT, fU, fV, fW;
        long fX, fY, fZ, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f_, gA, gB, gC, gD, gE, gF, gG, gH, gI, gJ, gK, gL;
        long gM, gN, gO, gP, gQ, gR, gS, gT, gU, gV, gW, gX, gY, gZ, g0, g1, g2, g3, g4, g5, g6, g7, g8, g9, g_, hA;
        long hB, hC, hD, hE, hF, hG, hH, hI, hJ, hK, hL, hM, hN, hO, hP, hQ, hR, hS, hT, hU, hV, hW, hX, hY, hZ, h0;
        long h1, h2, h3, h4, h5, h6, h7, h8, h9, h_, iA, iB, iC, iD, iE, iF, iG, iH, iI, iJ, iK, iL, iM, iN, iO, iP;
        long iQ, iR, iS, iT, iU, iV, iW, iX, iY, iZ, i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i_, jA, jB, jC, jD, jE;
        long jF, jG, jH, jI, jJ, jK, jL, jM, jN, jO, jP, jQ, jR, jS, jT, jU, jV, jW, jX, jY, jZ, j0, j1, j2, j3, j4;
        long j5, j6, j7, j8, j9, j_, kA, kB, kC, kD, kE, kF, kG, kH, kI, kJ, kK, kL, kM, kN, kO, kP, kQ, kR, kS, kT;
        long kU, kV, kW, kX, kY, kZ, k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k_, lA, lB, lC, lD, lE, lF, lG, lH, lI;
        long lJ, lK, lL, lM, lN, lO, lP, lQ, lR, lS, lT, lU, lV, lW, lX, lY, lZ, l0, l1, l2, l3, l4, l5, l6, l7, l8;
        long l9, l_, mA, mB, mC, mD, mE, mF, mG, mH, mI, mJ, mK, mL, mM, mN, mO, mP, mQ, mR, mS, mT, mU, mV, mW, mX;
        long mY, mZ, m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m_, nA, nB, nC, nD, nE, nF, nG, nH, nI, nJ, nK, nL, nM;
        long nN, nO, nP, nQ, nR, nS, nT, nU, nV, nW, nX, nY, nZ, n0, n1, n2, n3, n4, n5, n6, n7, n8, n9, n_, oA, oB;
        if (OPAQUE.never) {
            throw new AssertionError();
        }
    }

    /** Checks for room to finish an operation that calls {@link #forLock} on its way. */
    public static void forOperation() {
        long aA, aB, aC, aD, aE, aF, aG, aH, aI, aJ, aK, aL, aM, aN, aO, aP, aQ, aR, aS, aT, aU, aV, aW, aX, aY, aZ;
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a_, bA, bB, bC, bD, bE, bF, bG, bH, bI, bJ, bK, bL, bM, bN, bO;
        long bP, bQ, bR, bS, bT, bU, bV, bW, bX, bY, bZ, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b_, cA, cB, cC, cD;
        long cE, cF, cG, cH, cI, cJ, cK, cL, cM, cN, cO, cP, cQ, cR, cS, cT, cU, cV, cW, cX, cY, cZ, c0, c1, c2, c3;
        long c4, c5, c6, c7, c8, c9, c_, dA, dB, dC, dD, dE, dF, dG, dH, dI, dJ, dK, dL, dM, dN, dO, dP, dQ, dR, dS;
        long dT, dU, dV, dW, dX, dY, dZ, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, d_, eA, eB, eC, eD, eE, eF, eG, eH;
        long eI, eJ, eK, eL, eM, eN, eO, eP, eQ, eR, eS, eT, eU, eV, eW, eX, eY, eZ, e0, e1, e2, e3, e4, e5, e6, e7;
        long e8, e9, e_, fA, fB, fC, fD, fE, fF, fG, fH, fI, fJ, fK, fL, fM, fN, fO, fP, fQ, fR, fS, fT, fU, fV, fW;
        long fX, fY, fZ, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f_, gA, gB, gC, gD, gE, gF, gG, gH, gI, gJ, gK, gL;
        long gM, gN, gO, gP, gQ, gR, gS, gT, gU, gV, gW, gX, gY, gZ, g0, g1, g2, g3, g4, g5, g6, g7, g8, g9, g_, hA;
        long hB, hC, hD, hE, hF, hG, hH, hI, hJ, hK, hL, hM, hN, hO, hP, hQ, hR, hS, hT, hU, hV, hW, hX, hY, hZ, h0;
        long h1, h2, h3, h4, h5, h6, h7, h8, h9, h_, iA, iB, iC, iD, iE, iF, iG, iH, iI, iJ, iK, iL, iM, iN, iO, iP;
        long iQ, iR, iS, iT, iU, iV, iW, iX, iY, iZ, i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i_, jA, jB, jC, jD, jE;
        long jF, jG, jH, jI, jJ, jK, jL, jM, jN, jO, jP, jQ, jR, jS, jT, jU, jV, jW, jX, jY, jZ, j0, j1, j2, j3, j4;
        long j5, j6, j7, j8, j9, j_, kA, kB, kC, kD, kE, kF, kG, kH, kI, kJ, kK, kL, kM, kN, kO, kP, kQ, kR, kS, kT;
        long kU, kV, kW, kX, kY, kZ, k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k_, lA, lB, lC, lD, lE, lF, lG, lH, lI;
        long lJ, lK, lL, lM, lN, lO, lP, lQ, lR, lS, lT, lU, lV, lW, lX, lY, lZ, l0, l1, l2, l3, l4, l5, l6, l7, l8;
        long l9, l_, mA, mB, mC, mD, mE, mF, mG, mH, mI, mJ, mK, mL, mM, mN, mO, mP, mQ, mR, mS, mT, mU, mV, mW, mX;
        long mY, mZ, m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m_, nA, nB, nC, nD, nE, nF, nG, nH, nI, nJ, nK, nL, nM;
        long nN, nO, nP, nQ, nR, nS, nT, nU, nV, nW, nX, nY, nZ, n0, n1, n2, n3, n4, n5, n6, n7, n8, n9, n_, oA, oB;
        long oC, oD, oE, oF, oG, oH, oI, oJ, oK, oL, oM, oN, oO, oP, oQ, oR, oS, oT, oU, oV, oW, oX, oY, oZ, o0, o1;
        long o2, o3, o4, o5, o6, o7, o8, o9, o_, pA, pB, pC, pD, pE, pF, pG, pH, pI, pJ, pK, pL, pM, pN, pO, pP, pQ;
        long pR, pS, pT, pU, pV, pW, pX, pY, pZ, p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p_, qA, qB, qC, qD, qE, qF;
        long qG, qH, qI, qJ, qK, qL, qM, qN, qO, qP, qQ, qR, qS, qT, qU, qV, qW, qX, qY, qZ, q0, q1, q2, q3, q4, q5;
        long q6, q7, q8, q9, q_, rA, rB, rC, rD, rE, rF, rG, rH, rI, rJ, rK, rL, rM, rN, rO, rP, rQ, rR, rS, rT, rU;
        long rV, rW, rX, rY, rZ, r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r_, sA, sB, sC, sD, sE, sF, sG, sH, sI, sJ;
        long sK, sL, sM, sN, sO, sP, sQ, sR, sS, sT, sU, sV, sW, sX, sY, sZ, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9;
        long s_, tA, tB, tC, tD, tE, tF, tG, tH, tI, tJ, tK, tL, tM, tN, tO, tP, tQ, tR, tS, tT, tU, tV, tW, tX, tY;
        long tZ, t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, t_, uA, uB, uC, uD, uE, uF, uG, uH, uI, uJ, uK, uL, uM, uN;
        long uO, uP, uQ, uR, uS, uT, uU, uV, uW, uX, uY, uZ, u0, u1, u2, u3, u4, u5, u6, u7, u8, u9, u_, vA, vB, vC;
        if (OPAQUE.never) {
            throw new AssertionError();
        }
    }

    /** Checks for room to finish several operations that each call {@link #forOperation}. */
    public static void forTransaction() {
        long aA, aB, aC, aD, aE, aF, aG, aH, aI, aJ, aK, aL, aM, aN, aO, aP, aQ, aR, aS, aT, aU, aV, aW, aX, aY, aZ;
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a_, bA, bB, bC, bD, bE, bF, bG, bH, bI, bJ, bK, bL, bM, bN, bO;
        long bP, bQ, bR, bS, bT, bU, bV, bW, bX, bY, bZ, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b_, cA, cB, cC, cD;
        long cE, cF, cG, cH, cI, cJ, cK, cL, cM, cN, cO, cP, cQ, cR, cS, cT, cU, cV, cW, cX, cY, cZ, c0, c1, c2, c3;
        long c4, c5, c6, c7, c8, c9, c_, dA, dB, dC, dD, dE, dF, dG, dH, dI, dJ, dK, dL, dM, dN, dO, dP, dQ, dR, dS;
        long dT, dU, dV, dW, dX, dY, dZ, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, d_, eA, eB, eC, eD, eE, eF, eG, eH;
        long eI, eJ, eK, eL, eM, eN, eO, eP, eQ, eR, eS, eT, eU, eV, eW, eX, eY, eZ, e0, e1, e2, e3, e4, e5, e6, e7;
        long e8, e9, e_, fA, fB, fC, fD, fE, fF, fG, fH, fI, fJ, fK, fL, fM, fN, fO, fP, fQ, fR, fS, fT, fU, fV, fW;
        long fX, fY, fZ, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f_, gA, gB, gC, gD, gE, gF, gG, gH, gI, gJ, gK, gL;
        long gM, gN, gO, gP, gQ, gR, gS, gT, gU, gV, gW, gX, gY, gZ, g0, g1, g2, g3, g4, g5, g6, g7, g8, g9, g_, hA;
        long hB, hC, hD, hE, hF, hG, hH, hI, hJ, hK, hL, hM, hN, hO, hP, hQ, hR, hS, hT, hU, hV, hW, hX, hY, hZ, h0;
        long h1, h2, h3, h4, h5, h6, h7, h8, h9, h_, iA, iB, iC, iD, iE, iF, iG, iH, iI, iJ, iK, iL, iM, iN, iO, iP;
        long iQ, iR, iS, iT, iU, iV, iW, iX, iY, iZ, i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i_, jA, jB, jC, jD, jE;
        long jF, jG, jH, jI, jJ, jK, jL, jM, jN, jO, jP, jQ, jR, jS, jT, jU, jV, jW, jX, jY, jZ, j0, j1, j2, j3, j4;
        long j5, j6, j7, j8, j9, j_, kA, kB, kC, kD, kE, kF, kG, kH, kI, kJ, kK, kL, kM, kN, kO, kP, kQ, kR, kS, kT;
        long kU, kV, kW, kX, kY, kZ, k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k_, lA, lB, lC, lD, lE, lF, lG, lH, lI;
        long lJ, lK, lL, lM, lN, lO, lP, lQ, lR, lS, lT, lU, lV, lW, lX, lY, lZ, l0, l1, l2, l3, l4, l5, l6, l7, l8;
        long l9, l_, mA, mB, mC, mD, mE, mF, mG, mH, mI, mJ, mK, mL, mM, mN, mO, mP, mQ, mR, mS, mT, mU, mV, mW, mX;
        long mY, mZ, m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m_, nA, nB, nC, nD, nE, nF, nG, nH, nI, nJ, nK, nL, nM;
        long nN, nO, nP, nQ, nR, nS, nT, nU, nV, nW, nX, nY, nZ, n0, n1, n2, n3, n4, n5, n6, n7, n8, n9, n_, oA, oB;
        long oC, oD, oE, oF, oG, oH, oI, oJ, oK, oL, oM, oN, oO, oP, oQ, oR, oS, oT, oU, oV, oW, oX, oY, oZ, o0, o1;
        long o2, o3, o4, o5, o6, o7, o8, o9, o_, pA, pB, pC, pD, pE, pF, pG, pH, pI, pJ, pK, pL, pM, pN, pO, pP, pQ;
        long pR, pS, pT, pU, pV, pW, pX, pY, pZ, p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p_, qA, qB, qC, qD, qE, qF;
        long qG, qH, qI, qJ, qK, qL, qM, qN, qO, qP, qQ, qR, qS, qT, qU, qV, qW, qX, qY, qZ, q0, q1, q2, q3, q4, q5;
        long q6, q7, q8, q9, q_, rA, rB, rC, rD, rE, rF, rG, rH, rI, rJ, rK, rL, rM, rN, rO, rP, rQ, rR, rS, rT, rU;
        long rV, rW, rX, rY, rZ, r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r_, sA, sB, sC, sD, sE, sF, sG, sH, sI, sJ;
        long sK, sL, sM, sN, sO, sP, sQ, sR, sS, sT, sU, sV, sW, sX, sY, sZ, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9;
        long s_, tA, tB, tC, tD, tE, tF, tG, tH, tI, tJ, tK, tL, tM, tN, tO, tP, tQ, tR, tS, tT, tU, tV, tW, tX, tY;
        long tZ, t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, t_, uA, uB, uC, uD, uE, uF, uG, uH, uI, uJ, uK, uL, uM, uN;
        long uO, uP, uQ, uR, uS, uT, uU, uV, uW, uX, uY, uZ, u0, u1, u2, u3, u4, u5, u6, u7, u8, u9, u_, vA, vB, vC;
        long vD, vE, vF, vG, vH, vI, vJ, vK, vL, vM, vN, vO, vP, vQ, vR, vS, vT, vU, vV, vW, vX, vY, vZ, v0, v1, v2;
        long v3, v4, v5, v6, v7, v8, v9, v_, wA, wB, wC, wD, wE, wF, wG, wH, wI, wJ, wK, wL, wM, wN, wO, wP, wQ, wR;
        long wS, wT, wU, wV, wW, wX, wY, wZ, w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w_, xA, xB, xC, xD, xE, xF, xG;
        long xH, xI, xJ, xK, xL, xM, xN, xO, xP, xQ, xR, xS, xT, xU, xV, xW, xX, xY, xZ, x0, x1, x2, x3, x4, x5, x6;
        long x7, x8, x9, x_, yA, yB, yC, yD, yE, yF, yG, yH, yI, yJ, yK, yL, yM, yN, yO, yP, yQ, yR, yS, yT, yU, yV;
        long yW, yX, yY, yZ, y0, y1, y2, y3, y4, y5, y6, y7, y8, y9, y_, zA, zB, zC, zD, zE, zF, zG, zH, zI, zJ, zK;
        long zL, zM, zN, zO, zP, zQ, zR, zS, zT, zU, zV, zW, zX, zY, zZ, z0, z1, z2, z3, z4, z5, z6, z7, z8, z9, z_;
        long Aa, Ab, Ac, Ad, Ae, Af, Ag, Ah, Ai, Aj, Ak, Al, Am, An, Ao, Ap, Aq, Ar, As, At, Au, Av, Aw, Ax, Ay, Az;
        long Ba, Bb, Bc, Bd, Be, Bf, Bg, Bh, Bi, Bj, Bk, Bl, Bm, Bn, Bo, Bp, Bq, Br, Bs, Bt, Bu, Bv, Bw, Bx, By, Bz;
        long Ca, Cb, Cc, Cd, Ce, Cf, Cg, Ch, Ci, Cj, Ck, Cl, Cm, Cn, Co, Cp, Cq, Cr, Cs, Ct, Cu, Cv, Cw, Cx, Cy, Cz;
        if (OPAQUE.never) {
            throw new AssertionError();
        }
    }
    // spotless:on
}
