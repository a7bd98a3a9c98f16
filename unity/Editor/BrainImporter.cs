using System.IO;
using UnityEditor.AssetImporters;

namespace Impel.Importing
{
    // A new number makes Unity import every brain again, so that one which is now refused is named at once.
    [ScriptedImporter(2, "impel")]
    sealed class BrainImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            byte[] bytes = File.ReadAllBytes(context.assetPath);
            try
            {
                Brain.Load(bytes);
            }
            catch (ImpelException refusal)
            {
                context.LogImportError($"{context.assetPath}: {refusal.Message}");
            }
            // Even a refused one is made, so that scenes keep their references to it.
            BrainAsset asset = BrainAsset.Create(bytes);
            context.AddObjectToAsset("brain", asset);
            context.SetMainObject(asset);
        }
    }
}
