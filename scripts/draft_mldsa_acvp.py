"""Draft: ML-DSA's IPs on the ACVP vectors without pre-hashing. Arguments: BACKEND OPS LIMIT [DEFINE...]"""
import json,sys,hashlib,numpy as np,time
from pqflow.device import open_kernel
from pqflow.kernel import project_kernel
from dataclasses import replace
backend=sys.argv[1]; ops=sys.argv[2].split(','); limit=int(sys.argv[3]); defs=sys.argv[4:]
H=bytes.fromhex
def W(*bs): return np.frombuffer(b''.join(b+bytes(-len(b)%8) for b in bs),np.uint64).copy()
def job(blob,msg=b'',flags=0): return (len(msg)|len(blob)<<32|flags<<56).to_bytes(8,'little'),blob,msg
D={}
def call(op,level,jobs,size,key=None):
    if op not in D: D[op]=open_kernel(replace(project_kernel('mldsa_'+op),defines=tuple(defs) if op=='sign' else ()),backend if op in ops else 'csim',progress=False)
    j=W(*[p for x in jobs for p in x]); n=(size+7)//8+1; r=np.zeros(n*len(jobs),np.uint64)
    s=D[op].call(j,r,level,len(jobs),len(j),len(r),*((W(key),len(key)) if key else ())); assert s==1,s
    C.setdefault((op,level,len(key or ''),len(jobs)),[]).append(D[op].cycles or 0)
    return [(int(x[-1])&0xffffffff,x[:-1].tobytes()[:size]) for x in r.reshape(len(jobs),n)]
C={}
def tests(f):
    for g in json.load(open(f'../shared/data/mldsa/{f}.json'))['testGroups']:
        if g.get('preHash')=='preHash': continue
        for t in g['tests'][:limit]: yield int(g['parameterSet'][-2:]),g,t
def msg(g,t):
    if g.get('externalMu'): return H(t['mu']),1
    if g['signatureInterface']=='internal': return H(t['message']),0
    c=H(t['context']); return bytes([0,len(c)])+c+H(t['message']),0
bad=n=0
def chk(ok,*w):
    global bad,n; n+=1
    if not ok: bad+=1; print('BAD',*w) if bad<6 else 0
if 'keygen' in ops:
  for l,g,t in tests('keyGen'):
    e=H(t['pk']+t['sk'])
    for k in (1,3): chk(call('keygen',l,[job(H(t['seed']))]*k,len(e))==[(1,e)]*k,'keygen',t['tcId'])
if 'sign' in ops or 'expand_privkey' in ops:
  for l,g,t in tests('sigGen'):
    e=H(t['signature']); j=job(H(t.get('rnd','00'*32)),*msg(g,t)); sk=H(t['sk'])
    chk(call('sign',l,[j],len(e),sk)==[(1,e)],'sign',t['tcId'])
    if g.get('externalMu'):
        (s,x),=call('expand_privkey',l,[job(sk)],{44:28808,65:48264,87:81032}[l])
        chk(s==1 and call('sign',l,[j,job(b'x'),j],len(e),x)==[(1,e),(49,bytes(len(e))),(1,e)],'xsign',t['tcId'])
        chk(call('sign',l,[j],len(e),x)==[(1,e)],'xsign',t['tcId'])
if 'verify' in ops:
  for l,g,t in tests('sigVer'):
    j=job(H(t['signature']),*msg(g,t))
    for k in (1,6) if g.get('externalMu') else (1,): r=call('verify',l,[j]*k,0,H(t['pk'])); chk(all((s==2)==t['testPassed'] for s,_ in r),'verify',t['tcId'],r)
print(n,'checks',bad,'bad')
if backend=='rtl':
  for k,v in sorted(C.items()): print(k,len(v),min(v),sum(v)//len(v),max(v),sorted(v)[:6])
