using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    internal static class Norms
    {
        public static double Conjoin(Norm norm, double a, double b)
        {
            double high = Greater(a, b), low = Lesser(a, b);
            return norm switch
            {
                Norm.Product => a * b,
                Norm.Bounded => Greater(low - (1 - high), 0),
                Norm.Drastic => high >= 1 ? low : 0,
                Norm.Einstein => a * b / (1 + (1 - a) * (1 - b)),
                Norm.Hamacher => Clamp(a * b / (high + low * (1 - high)), 0, 1),
                Norm.Nilpotent when a + b <= 1 => 0,
                _ => low,
            };
        }

        public static double Disjoin(Norm norm, double a, double b)
        {
            double high = Greater(a, b), low = Lesser(a, b);
            return norm switch
            {
                Norm.Sum => a + b,
                Norm.Product => high + low * (1 - high),
                Norm.Bounded => Lesser(a + b, 1),
                Norm.Drastic => low <= 0 ? high : 1,
                Norm.Einstein => Lesser((a + b) / (1 + a * b), 1),
                Norm.Hamacher when high < 1 => Lesser(high + low * (1 - high) * (1 - high) / (1 - a * b), 1),
                Norm.Nilpotent when a + b >= 1 => 1,
                _ => high,
            };
        }
    }
}
