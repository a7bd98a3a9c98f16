using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Impel
{
    /// <summary>Decides for one character at an interval, and tells when its actions start and end.</summary>
    [AddComponentMenu("Impel/Impel Agent")]
    public sealed class ImpelAgent : MonoBehaviour
    {
        const double GoldenRatio = 0.6180339887498949;
        const int MostWarnings = 20;
        static int _made;

        /// <summary>The brain to decide with. Changing it makes a new agent.</summary>
        public BrainAsset brain;
        /// <summary>
        /// Names this character in events, random draws and the debugger. If it is empty, one is made up that differs
        /// between runs. Changing it makes a new agent.
        /// </summary>
        [Tooltip(
            "Names this character in events, random draws and the debugger. Leave it empty for one that is made up.")]
        public string id = "";
        /// <summary>Seconds between decisions. 0 decides every frame.</summary>
        [Tooltip("Seconds between decisions. 0 decides every frame."), Min(0)]
        public float interval = 0.2f;
        /// <summary>Invoked just before each decision. Set the agent's inputs and members here.</summary>
        [Tooltip("Just before each decision. Set the agent's inputs and members here.")]
        public UnityEvent<Agent> sensing = new UnityEvent<Agent>();
        /// <summary>Invoked when an action starts, in any layer.</summary>
        [Tooltip("An action starts, in any layer.")]
        public UnityEvent<Decision> actionStarted = new UnityEvent<Decision>();
        /// <summary>
        /// Invoked when an action ends, before the next one starts, with the decision that started it.
        /// </summary>
        [Tooltip("An action ends, with the decision that started it. It comes before the next one starts.")]
        public UnityEvent<Decision> actionEnded = new UnityEvent<Decision>();
        /// <summary>Invoked after each decision. Read its outputs here.</summary>
        [Tooltip("After each decision, for reading its outputs.")]
        public UnityEvent<Decision> decided = new UnityEvent<Decision>();

        readonly List<Decision> _running = new List<Decision>();
        readonly HashSet<string> _warned = new HashSet<string>();
        Agent _agent;
        double _due = double.NegativeInfinity, _phase;
        BrainAsset _madeFrom;
        string _madeAs;
        bool _isDeciding, _hasDecided;

        /// <summary>Made at its first use, and made anew once the brain or the id is changed, as in a pool.</summary>
        public Agent Agent
        {
            get
            {
                if (_agent != null && ReferenceEquals(brain, _madeFrom) && id == _madeAs) return _agent;
                if (_agent != null && !_hasDecided)
                    Debug.LogWarning(
                        $"\"{name}\" got another brain or id, so what was set on its Agent is lost.", this);
                (_agent, _madeFrom, _madeAs, _hasDecided) = (NewAgent(), brain, id, false);
                return _agent;
            }
        }

        /// <summary>
        /// Tells that an action has ended, and decides in the next frame without waiting for the interval.
        /// </summary>
        /// <param name="action">The action's name.</param>
        /// <param name="status">Whether it was finished or failed.</param>
        public void Report(string action, ActionStatus status)
        {
            Agent.Report(action, status);
            DecideSoon();
        }

        /// <summary>Decides in the next frame, without waiting for the interval.</summary>
        public void DecideSoon() => _due = double.NegativeInfinity;

        Agent NewAgent()
        {
            if (brain == null) throw new InvalidOperationException($"The Impel Agent of \"{name}\" has no brain.");
            _phase = ++_made * GoldenRatio % 1;
            Agent agent = brain.Brain.NewAgent(string.IsNullOrEmpty(id) ? $"{name}-{_made}" : id);
            // Unity's clock starts anew with each run, and runs on when a game is loaded.
            agent.PausesWhileSaved = true;
            return agent;
        }

        void Update()
        {
            double now = Time.timeAsDouble;
            if (now < _due) return;
            _due = now + interval;
            Agent agent = Agent;
            // Agents that were spawned together take turns, and a late frame does not delay the decisions after it.
            if (interval > 0) _due = (Math.Floor(now / interval - _phase) + 1 + _phase) * interval;
            _isDeciding = true;
            sensing.Invoke(agent);
            if (!_isDeciding) return;
            _hasDecided = true;
            Announce(agent.Decide(now));
        }

        void OnDisable()
        {
            _isDeciding = false;
            DecideSoon();
            while (_running.Count > 0) End(0);
        }

        /// <summary>Any listener may disable this, and then nothing more is told.</summary>
        void Announce(Decision decision)
        {
            for (int index = 0; index < decision.Warnings.Count; index++)
            {
                string warning = decision.Warnings[index];
                if (_warned.Count < MostWarnings && _warned.Add(warning))
                    Debug.LogWarning($"{Agent.Id}: {warning}", this);
            }
            for (int index = 0; index < _running.Count;)
            {
                if (GoesOn(_running[index], decision)) index++;
                else End(index);
            }
            for (int layer = 0; layer < decision.LayerCount && _isDeciding; layer++)
            {
                // The game also needs to start what the agent was doing when it was saved or disabled.
                Decision choice = decision.InLayer(layer);
                if (choice.Action == null || IsRunning(choice.Layer)) continue;
                _running.Add(choice);
                actionStarted.Invoke(choice);
            }
            if (_isDeciding) decided.Invoke(decision);
        }

        static bool GoesOn(Decision running, Decision decision)
        {
            for (int layer = 0; layer < decision.LayerCount; layer++)
            {
                Decision choice = decision.InLayer(layer);
                if (choice.Layer == running.Layer)
                    return !choice.Started && choice.Action == running.Action && choice.Targets == running.Targets;
            }
            return false;
        }

        bool IsRunning(string layer)
        {
            foreach (Decision running in _running)
            {
                if (running.Layer == layer) return true;
            }
            return false;
        }

        void End(int index)
        {
            Decision ended = _running[index];
            _running.RemoveAt(index);
            actionEnded.Invoke(ended);
        }
    }
}
