using System.Runtime.CompilerServices;
using static Impel.Engine.Platform;

namespace Impel.Engine
{
    /// <summary>A number held as the sum of two doubles. It mirrors double_double.h, step for step.</summary>
    internal readonly struct Wide
    {
        public static readonly Wide Third = new Wide(1.0 / 3, 1.850371707708594e-17);

        public readonly double High, Low;

        public Wide(double high, double low = 0) => (High, Low) = (high, low);

        [MethodImpl(Inlined)]
        public static Wide OrderedSum(double large, double small)
        {
            double sum = large + small;
            return new Wide(sum, small - (sum - large));
        }

        [MethodImpl(Inlined)]
        public static Wide ExactSum(double a, double b)
        {
            double sum = a + b, fromB = sum - a;
            return new Wide(sum, (a - (sum - fromB)) + (b - fromB));
        }

        [MethodImpl(Inlined)]
        static Wide Halved(double x)
        {
            double spread = x * 134217729.0, high = spread - (spread - x);
            return new Wide(high, x - high);
        }

        [MethodImpl(Inlined)]
        static Wide ExactProduct(double a, double b)
        {
            Wide x = Halved(a), y = Halved(b);
            double product = a * b;
            return new Wide(product, ((x.High * y.High - product) + x.High * y.Low + x.Low * y.High) + x.Low * y.Low);
        }

        /// <summary>Exact for a power of two.</summary>
        public Wide Scaled(double factor) => new Wide(High * factor, Low * factor);

        public static Wide operator +(Wide a, Wide b)
        {
            Wide sum = ExactSum(a.High, b.High);
            return OrderedSum(sum.High, sum.Low + (a.Low + b.Low));
        }

        public static Wide operator *(Wide a, Wide b)
        {
            Wide product = ExactProduct(a.High, b.High);
            return OrderedSum(product.High, product.Low + (a.High * b.Low + a.Low * b.High));
        }

        public static Wide operator /(Wide a, Wide b)
        {
            double first = a.High / b.High;
            Wide back = ExactProduct(first, b.High);
            return OrderedSum(first, (((a.High - back.High) - back.Low) + (a.Low - first * b.Low)) / b.High);
        }

        /// <summary>The coefficients run from that of x^0 upwards.</summary>
        public static double Polynomial(double x, double[] coefficients)
        {
            double value = coefficients[coefficients.Length - 1];
            for (int power = coefficients.Length - 2; power >= 0; power--) value = value * x + coefficients[power];
            return value;
        }

        /// <summary>x + cubic x^3 + higher[0] x^5 + higher[1] x^7 + ...</summary>
        public static Wide OddSeries(Wide x, Wide cubic, double[] higher)
        {
            Wide square = x * x;
            return x + square * x * OrderedSum(cubic.High, cubic.Low + square.High * Polynomial(square.High, higher));
        }
    }
}
