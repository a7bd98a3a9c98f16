using static Impel.Engine.Ir;

namespace Impel.Loading
{
    /// <summary>Tags as the bits of a few whole numbers, which are a stride apart.</summary>
    internal static class TagBits
    {
        public static long ValueOf(int bit) => 1L << bit % BitsPerWord;

        public static bool Has(double[] words, int first, int stride, int bit) =>
            ((long)words[first + bit / BitsPerWord * stride] & ValueOf(bit)) != 0;

        public static void Put(double[] words, int first, int stride, int bit, bool isOn)
        {
            ref double word = ref words[first + bit / BitsPerWord * stride];
            word = isOn ? (long)word | ValueOf(bit) : (long)word & ~ValueOf(bit);
        }
    }
}
